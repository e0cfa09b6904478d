package host

type mapping struct{}

func (h *Host) addMapping() {}

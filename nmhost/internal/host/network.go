package host

type network struct{}

func (h *Host) addNetwork() {}

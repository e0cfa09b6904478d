package host

func (h *Host) addNavigate() {}

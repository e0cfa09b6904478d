package host

func (h *Host) addInspect() {}

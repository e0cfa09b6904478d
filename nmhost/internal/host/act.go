package host

func (h *Host) addAct() {}

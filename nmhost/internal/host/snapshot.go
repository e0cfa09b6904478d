package host

func (h *Host) addSnapshot() {}

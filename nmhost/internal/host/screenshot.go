package host

func (h *Host) addScreenshot() {}

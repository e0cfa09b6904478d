package host

type masking struct{}

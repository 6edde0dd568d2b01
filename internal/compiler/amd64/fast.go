package amd64

func (c *compiler) emitFastPaths() {}

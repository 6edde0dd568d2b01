// Package taghash numbers the tags of polymorphic variants, for the type checker and for derivers.
package taghash

// Of returns the signed 31-bit integer that stands for a tag at run time.
func Of(name string) int {
	var hash uint32
	for i := range len(name) {
		hash = 223*hash + uint32(name[i])
	}
	return int(int32(hash<<1) >> 1)
}

// Package examples holds no code of its own. Its folders are the passes, drivers, dune
// projects and programs that the manual shows, and its tests check that the tutorials
// quote them truly.
package examples

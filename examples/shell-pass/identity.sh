#!/bin/sh
# The smallest pass. It gets a binary tree in the file $1, and leaves one in $2.
#
#   graft -pass examples/shell-pass/identity.sh x.ml
cat "$1" > "$2"

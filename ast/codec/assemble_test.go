package codec

import (
	"encoding/hex"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// assemble returns a binary implementation whose structure is written as text:
//
//	12  "text"  (TAG field…)   an int, a string, a block
//	name= value … name         a value, and a reference to it
//	x0a01                      raw bytes
//	POS  LOC  EVAL desc END    a position, a location, a structure of one expression
func assemble(text string) []byte {
	const pos = `(0 "x.ml" 1 0 0)`
	const loc = "(0 " + pos + pos + " 0)"
	text = strings.NewReplacer("POS", pos, "LOC", loc, "EVAL", "(0 (0 (0 (0", "END", loc+" 0 0) 0) "+loc+") 0)").Replace(text)
	words := regexp.MustCompile(`\(\d+|\)|[^()\s]+`).FindAllString(text, -1)

	sizes, open := make([]int, len(words)), []int{}
	for i, word := range words {
		if word == ")" {
			open = open[:len(open)-1]
		} else if len(open) > 0 && !strings.HasSuffix(word, "=") {
			sizes[open[len(open)-1]]++
		}
		if word[0] == '(' {
			open = append(open, i)
		}
	}

	w := writer{buf: []byte("Caml1999M035")}
	w.open()
	w.newString("x.ml")
	w.close()
	w.open()
	names := map[string]int{}
	for i, word := range words {
		n, err := strconv.Atoi(strings.TrimPrefix(word, "("))
		switch {
		case word == ")":
		case word[0] == '(':
			w.block(n, sizes[i])
		case err == nil:
			w.integer(n)
		case word[0] == '"':
			w.newString(strings.Trim(word, `"`))
		case word[0] == 'x':
			raw, err := hex.DecodeString(word[1:])
			if err != nil {
				panic(err)
			}
			w.buf = append(w.buf, raw...)
		case strings.HasSuffix(word, "="):
			names[strings.TrimSuffix(word, "=")] = w.objects + 1
		default:
			w.refer(names[word])
		}
	}
	w.close()
	return w.buf
}

// reshare returns the same values as data, either with all equal objects shared,
// whatever their types, or as Marshal.No_sharing writes them.
func reshare(data []byte, share bool) []byte {
	r, w := reader{src: string(data), pos: magicSize}, writer{buf: []byte(string(data[:magicSize]))}
	var seen map[string]int
	var value func() (key string)
	value = func() (key string) {
		before, t := w, r.read()
		switch t.kind {
		case intToken:
			w.integer(t.n)
			return strconv.Itoa(t.n)
		case stringToken:
			key = strconv.Quote(r.src[t.end-t.n : t.end])
			w.newString(r.src[t.end-t.n : t.end])
		default:
			key = fmt.Sprint("tag ", t.tag)
			w.block(t.tag, t.n)
			for range t.n {
				key += " " + value()
			}
		}
		if count, ok := seen[key]; ok && share {
			w = before
			w.refer(count)
		} else {
			seen[key] = before.objects + 1
		}
		return fmt.Sprint("#", seen[key])
	}
	for range 2 {
		seen = map[string]int{}
		r.open()
		w.open()
		value()
		if !share {
			w.objects = 0
		}
		r.close()
		w.close()
	}
	return w.buf
}

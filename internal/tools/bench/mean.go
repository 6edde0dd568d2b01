package main

import (
	"math"
	"time"
)

// withMean adds a row for the geometric mean of the times in list. Each benchmark is still
// measured only once.
func withMean(list []benchmark, goal target) []benchmark {
	for i, b := range list {
		var graft, peer figures
		list[i].measure = func(runs int) (_, _ figures, err error) {
			if graft == (figures{}) {
				graft, peer, err = b.measure(runs)
			}
			return graft, peer, err
		}
	}
	return append(list, benchmark{"geometric mean", list[0].peer, goal, func(runs int) (_, _ figures, _ error) {
		var grafts, peers []figures
		for _, b := range list {
			graft, peer, err := b.measure(runs)
			if err != nil {
				return graft, peer, err
			}
			grafts, peers = append(grafts, graft), append(peers, peer)
		}
		return geometricMean(grafts), geometricMean(peers), nil
	}})
}

func geometricMean(list []figures) figures {
	var sum float64
	for _, f := range list {
		sum += math.Log(float64(f.cpu))
	}
	return figures{cpu: time.Duration(math.Exp(sum / float64(len(list))))}
}

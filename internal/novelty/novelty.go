// Package novelty predicts which kernels will reach new code of IGC, so that a campaign can draw
// several and build only the best.
//
// A construct is worth 1/(n+1) after n turns, times the yield of its class: the new blocks that the
// class has brought for each unit of such worth. A batch's new blocks are credited to its constructs
// in proportion to what was expected of them.
package novelty

import (
	"maps"
	"math"
	"slices"
	"sync"
)

const (
	// tableSize leaves collisions rare among the hundred thousand or so constructs of a night.
	tableSize = 1 << 20
	// prior is how much worth a class must have had before its own yield counts as much as the average.
	prior = 5
	// baseCost is what a kernel costs however small it is, in instructions.
	baseCost = 150
)

// State is what a model has learned, for storing.
type State struct {
	Turns   []byte          `json:"turns"` // by construct, up to 255
	Classes map[hash]record `json:"classes"`
}

type record struct {
	Reward float64 `json:"reward"`
	Worth  float64 `json:"worth"`
}

// A Model may be used from many goroutines.
type Model struct {
	mu sync.Mutex
	State
	all record
}

// New returns a model that goes on from a state, which may be empty.
func New(from State) *Model {
	m := &Model{State: State{make([]byte, tableSize), map[hash]record{}}, all: record{1, 1}}
	copy(m.Turns, from.Turns)
	for class, r := range from.Classes {
		m.add(class, r)
	}
	return m
}

// Learned returns a copy of the state.
func (m *Model) Learned() State {
	m.mu.Lock()
	defer m.mu.Unlock()
	return State{slices.Clone(m.Turns), maps.Clone(m.Classes)}
}

func (m *Model) add(class hash, more record) {
	r := m.Classes[class]
	m.Classes[class] = record{r.Reward + more.Reward, r.Worth + more.Worth}
	m.all = record{m.all.Reward + more.Reward, m.all.Worth + more.Worth}
}

func (m *Model) worth(c construct) float64 { return 1 / (1 + float64(m.Turns[c.form%tableSize])) }

// yield is 1 for an average class.
func (m *Model) yield(class hash) float64 {
	r := m.Classes[class]
	return (r.Reward*m.all.Worth/m.all.Reward + prior) / (r.Worth + prior)
}

// Promise returns what is expected of a kernel for its cost. Only the order of two promises means anything.
func (m *Model) Promise(s Sketch) float64 {
	m.mu.Lock()
	defer m.mu.Unlock()
	sum := 0.0
	for _, c := range s.constructs {
		sum += m.worth(c) * m.yield(c.class)
	}
	return sum / float64(baseCost+s.instructions)
}

// A Stake is what was expected of a kernel when it had its turn.
type Stake struct {
	Total   float64
	byClass map[hash]float64
}

// Take counts a turn of the kernel's.
func (m *Model) Take(s Sketch) Stake {
	m.mu.Lock()
	defer m.mu.Unlock()
	stake := Stake{byClass: map[hash]float64{}}
	for _, c := range s.constructs {
		worth := m.worth(c)
		expected := worth * m.yield(c.class)
		stake.Total += expected
		stake.byClass[c.class] += expected
		m.add(c.class, record{Worth: worth})
		if turns := &m.Turns[c.form%tableSize]; *turns < math.MaxUint8 {
			*turns++
		}
	}
	return stake
}

// Reward credits the new blocks of one build to the kernels that were in it.
func (m *Model) Reward(batch []Stake, blocks int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	total := 0.0
	for _, stake := range batch {
		total += stake.Total
	}
	// The root keeps a campaign's first builds, with their tens of thousands of blocks, from drowning the rest.
	reward := math.Sqrt(float64(blocks))
	for _, stake := range batch {
		for class, expected := range stake.byClass {
			m.add(class, record{Reward: reward * expected / total})
		}
	}
}

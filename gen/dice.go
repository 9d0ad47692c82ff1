package gen

// A source makes the generator's choices. Low numbers lead to simpler kernels, so a source that
// shrinks its draws shrinks the kernel.
type source interface {
	IntN(n int) int
	Uint64() uint64
}

// dice turns a source's numbers into decisions.
type dice struct{ source }

func (d dice) percent(p int) bool { return d.IntN(100) >= 100-p }

// between returns a number from low to high, both included.
func (d dice) between(low, high int) int { return low + d.IntN(high-low+1) }

// split deals total out into n shares.
func (d dice) split(total, n int) []int {
	shares := make([]int, n)
	for i := 0; i < total && n > 0; i++ {
		shares[d.IntN(n)]++
	}
	return shares
}

func pick[T any](d dice, options ...T) T { return options[d.IntN(len(options))] }

// pickRecent favours the end of the list.
func pickRecent[T any](d dice, options []T) T {
	return options[len(options)-1-min(d.IntN(len(options)), d.IntN(len(options)))]
}

func shuffle[T any](d dice, list []T) {
	for i := range list {
		j := i + d.IntN(len(list)-i)
		list[i], list[j] = list[j], list[i]
	}
}

// A menu is a weighted choice among the options that apply.
type menu[T any] struct {
	options []weighted[T]
	total   int
}

type weighted[T any] struct {
	option T
	weight int
}

func (m *menu[T]) add(applies bool, weight int, option T) {
	if applies && weight > 0 {
		if m.options == nil {
			m.options = make([]weighted[T], 0, 6)
		}
		m.options = append(m.options, weighted[T]{option, weight})
		m.total += weight
	}
}

func (m *menu[T]) empty() bool { return m.total == 0 }

func (m *menu[T]) choose(d dice) T {
	i := 0
	for n := d.IntN(m.total); n >= m.options[i].weight; i++ {
		n -= m.options[i].weight
	}
	return m.options[i].option
}

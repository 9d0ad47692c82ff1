package process

import "context"

var StartForkServer = startForkServer

func (t *forkServer) Run(ctx context.Context, c Command) (Exit, error) { return t.run(ctx, c) }

// ForkServers returns the process id of each that is idle.
func (p *Program) ForkServers() (pids []int) {
	for _, server := range p.forkServers.idle.Idle() {
		pids = append(pids, server.tracee.pid)
	}
	return pids
}

func (w *Worker) AwaitExit() { <-w.process.exited }

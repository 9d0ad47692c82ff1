package igc

import "context"

var OclocError = oclocError

func (c *Compiler) CompileInWorker(ctx context.Context, job Job) ([]byte, error) {
	return c.compileInWorker(ctx, job)
}

func (c *Compiler) CompileByCommand(ctx context.Context, job Job) ([]byte, error) {
	return c.compileByCommand(ctx, job)
}

func (c *Compiler) Workers() []*oclocWorker { return c.workers.idle.Idle() }

// Package deploy holds no Go code but the tests of the Slurm scripts and the GitHub Actions
// workflow beside it.
package deploy

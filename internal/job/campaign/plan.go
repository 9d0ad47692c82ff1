package campaign

import (
	"cmp"
	"fmt"
	"math/bits"
	"math/rand/v2"
	"time"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/gen"
	"github.com/igcfuzz/igcfuzz/internal/input/recipe"
)

// check refuses what is wrong whatever the directory holds.
func (c Config) check() error {
	if c.Shards > 1 && c.Seed == nil {
		return fmt.Errorf("--shard needs --seed, the same for all %d shards", c.Shards)
	}
	_, err := recipe.Mask(c.Profile, c.Features)
	return err
}

// plan returns the run that config asks for: a new one, or the stored one if that is the same campaign.
func plan(config Config, environment finding.Environment, stored *finding.Run) (*finding.Run, error) {
	profile := config.Profile
	if profile == "" && stored != nil {
		mask, err := gen.ParseFeatures(stored.Mask, gen.Features{})
		if err != nil {
			return nil, err
		}
		profile = mask.Profile()
	}
	mask, err := recipe.Mask(profile, config.Features)
	if err != nil {
		return nil, err
	}
	run := &finding.Run{
		Seed: rand.Uint64N(1 << 31), Shard: cmp.Or(config.Shard, 1), Shards: cmp.Or(config.Shards, 1),
		Mask: recipe.ForDevice(mask, environment.Device).String(), Environment: environment,
		Count: DefaultCount, Started: time.Now().UTC().Truncate(time.Millisecond), Counts: finding.NewCounts(),
	}
	if config.Seed != nil {
		run.Seed = *config.Seed
	}
	if stored != nil {
		if err := checkSameCampaign(config, run, stored); err != nil {
			return nil, err
		}
		run = stored
	}
	if config.Count > 0 || config.Duration > 0 {
		run.Count, run.Duration = config.Count, 0
	}
	if config.Duration > 0 {
		run.Duration = run.Seconds + config.Duration.Seconds()
	}
	return run, nil
}

func checkSameCampaign(config Config, asked, stored *finding.Run) error {
	settings := []struct {
		name          string
		given         bool
		asked, stored any
	}{
		{"seed", config.Seed != nil, asked.Seed, stored.Seed},
		{"shard", config.Shards != 0, shardName(asked), shardName(stored)},
		{"features", config.Features != "" || config.Profile != "", asked.Mask, stored.Mask},
		{"device", true, asked.Environment.Device.Spec, stored.Environment.Device.Spec},
		{"driver", true, driverOf(asked), driverOf(stored)},
		{"IGC version", true, asked.Environment.Setup().IGC, stored.Environment.Setup().IGC},
		{"translator", true, asked.Environment.Translator, stored.Environment.Translator},
		{"translator command", true, asked.Environment.TranslatorCommand, stored.Environment.TranslatorCommand},
		{"pass", true, asked.Environment.Pass, stored.Environment.Pass},
	}
	for _, s := range settings {
		if s.given && s.asked != s.stored {
			return fmt.Errorf("cannot resume %s: its %s is %q, and this run's is %q",
				config.Out, s.name, fmt.Sprint(s.stored), fmt.Sprint(s.asked))
		}
	}
	return nil
}

func driverOf(run *finding.Run) string { return cmp.Or(run.Environment.Setup().Driver, "ocloc") }

func shardName(run *finding.Run) string { return fmt.Sprintf("%d/%d", run.Shard, run.Shards) }

// campaignIndex returns the place in the whole campaign of a shard's nth kernel. Shards take turns.
func campaignIndex(run *finding.Run, n int) int { return n*run.Shards + run.Shard - 1 }

// kernelSeed returns the generator's seed for a shard's nth kernel. The campaign's seed is the upper
// half, so that campaigns with neighbouring seeds share no kernel.
func kernelSeed(run *finding.Run, n int) uint64 {
	return bits.RotateLeft64(run.Seed, 32) + uint64(campaignIndex(run, n))
}

// share returns how many kernels of the run's count fall to its shard.
func share(run *finding.Run) int { return (run.Count + run.Shards - run.Shard) / run.Shards }

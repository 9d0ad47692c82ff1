//go:build slurm

// These tests start munged, slurmctld and slurmd on the loopback interface. They need root and
// Debian's slurm-wlm.

package deploy

import (
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/job/campaign"
)

const slurmConf = `ClusterName=test
SlurmctldHost=HOST(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=DIR/munge.socket
SlurmUser=root
StateSaveLocation=DIR/state
SlurmdSpoolDir=DIR/spool
SlurmctldPidFile=DIR/slurmctld.pid
SlurmdPidFile=DIR/slurmd.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
MessageTimeout=60
MailProg=/bin/true
NodeName=HOST NodeAddr=127.0.0.1 CPUs=4 RealMemory=8192
PartitionName=all Nodes=ALL Default=YES
`

func await(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(8 * time.Minute); !holds(); time.Sleep(time.Second) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func freePort(t *testing.T) int {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must.Do(t, err)
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}

// loopbackName returns the host's name. Slurm listens on the address that it resolves to.
func loopbackName(t *testing.T) string {
	name, err := os.Hostname()
	must.Do(t, err)
	addresses, err := net.LookupHost(name)
	must.Do(t, err)
	if addresses[0] != "127.0.0.1" {
		t.Fatalf("%s resolves to %v, and the test cluster may listen only on 127.0.0.1", name, addresses)
	}
	name, _, _ = strings.Cut(name, ".")
	return name
}

func daemon(t *testing.T, env []string, argv ...string) {
	var log strings.Builder
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Env, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = append(os.Environ(), env...), &log, &log, time.Second
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGTERM}
	must.Do(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Process.Signal(syscall.SIGTERM) // it may have ended
		if err := cmd.Wait(); t.Failed() {
			t.Logf("%s: %v\n%s", argv[0], err, &log)
		}
	})
}

var jobEnd = regexp.MustCompile(`(?s)JobState=(?:COMPLETED|FAILED).* ExitCode=(\d+):`)

func realCluster(t *testing.T) cluster {
	dir := t.TempDir()
	must.Do(t, os.Chmod(filepath.Dir(dir), 0o755)) // munged wants its socket open to all
	conf := strings.NewReplacer("HOST", loopbackName(t), "DIR", dir).Replace(slurmConf) +
		fmt.Sprintf("SlurmctldPort=%d\nSlurmdPort=%d\n", freePort(t), freePort(t))
	must.Do(t, os.WriteFile(dir+"/slurm.conf", []byte(conf), 0o644))
	must.Do(t, os.WriteFile(dir+"/munge.key", []byte(rand.Text()+rand.Text()), 0o600))
	env := []string{"SLURM_CONF=" + dir + "/slurm.conf", "FUZZ_SBATCH=--cpus-per-task=1"}

	daemon(t, env, "munged", "--foreground", "--socket="+dir+"/munge.socket", "--key-file="+dir+"/munge.key",
		"--pid-file="+dir+"/munged.pid", "--seed-file="+dir+"/munged.seed")
	await(t, "munged answers", func() bool {
		_, status := run(t, "", nil, "munge", "--no-input", "--socket="+dir+"/munge.socket")
		return status == 0
	})
	daemon(t, env, "slurmctld", "-D")
	daemon(t, env, "slurmd", "-D")
	await(t, "the node is idle", func() bool {
		state, _ := run(t, "", env, "sinfo", "--noheader", "--format=%T")
		return state == "idle"
	})
	t.Cleanup(func() { // jobs outlive slurmd
		cancel := exec.Command("scancel", "--partition=all")
		cancel.Env = env
		_ = cancel.Run() // there are none unless the test failed
	})
	return cluster{env, func(job string) int {
		var end []string
		await(t, "the merge job ends", func() bool {
			text, _ := run(t, "", env, "scontrol", "show", "job", job)
			end = jobEnd.FindStringSubmatch(text)
			return end != nil
		})
		status, err := strconv.Atoi(end[1])
		must.Do(t, err)
		return status
	}}
}

func TestFourShardsOnSlurm(t *testing.T) {
	out := t.TempDir()
	// With no bug known, each shard reduces the common ones for itself, and not always to the same case.
	realCluster(t).submit(t, 1, 4, out, "--count", "203", "--no-builtin-known")
	if merged := wantMerged(t, out, 4, 203); len(merged.Findings) < 3 {
		t.Errorf("only %d bugs to tell apart", len(merged.Findings))
	}
}

func TestTimeLimitOnSlurm(t *testing.T) {
	c, out := realCluster(t), t.TempDir()
	// The warning is due two minutes before the limit, which is to say at once.
	c.env = append(c.env, "FUZZ_SBATCH=--cpus-per-task=1 --time=2")
	c.submit(t, 2, 1, out, "--duration", "1h", "--no-builtin-known", "--features", "none")
	log := must.Read(t, out, "logs", "shard-1.log")
	merged, err := campaign.Load(filepath.Join(out, "merged"))
	must.Do(t, err)
	if !strings.Contains(log, "igcfuzz: interrupted") || strings.Contains(log, "TIME LIMIT") || len(merged.Findings) > 0 {
		t.Errorf("%d findings, and the log is:\n%s", len(merged.Findings), log)
	}
}

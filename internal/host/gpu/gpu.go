// Package gpu reads what a Linux host has for running kernels on an Intel GPU: the hardware,
// its device nodes and the drivers that are installed. It loads no driver, so it can
// explain why one does not load.
package gpu

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/moby/sys/mountinfo"
	"golang.org/x/sys/unix"
)

// IntelVendorID is Intel's number on the PCI bus and in OpenCL.
const IntelVendorID = 0x8086

const displayClass = 0x03 // the PCI base class of GPUs, those without a display included

// A Host is a machine's file system. The zero value is this machine.
type Host struct {
	Root string // the directory that stands for "/"
}

func (h Host) path(parts ...string) string {
	return filepath.Join(h.Root, "/", filepath.Join(parts...))
}

// A GPU is an Intel graphics device on the PCI bus.
type GPU struct {
	Address      string `json:"address"` // such as 0000:03:00.0
	DeviceID     uint32 `json:"device_id"`
	KernelDriver string `json:"kernel_driver,omitempty"` // i915 or xe, if all is well
	RenderNode   string `json:"render_node,omitempty"`   // such as /dev/dri/renderD128
}

func (g GPU) String() string {
	return fmt.Sprintf("Intel GPU 8086:%04x at %s", g.DeviceID, g.Address)
}

// IntelGPUs returns the host's Intel GPUs in bus order, whether or not they can be used.
func (h Host) IntelGPUs() []GPU {
	var gpus []GPU
	entries, _ := os.ReadDir(h.path("sys/bus/pci/devices")) // no PCI bus, no GPU
	for _, entry := range entries {
		dir := h.path("sys/bus/pci/devices", entry.Name())
		if readHex(dir, "vendor") != IntelVendorID || readHex(dir, "class")>>16 != displayClass {
			continue
		}
		gpu := GPU{Address: entry.Name(), DeviceID: readHex(dir, "device")}
		if driver, err := os.Readlink(filepath.Join(dir, "driver")); err == nil {
			gpu.KernelDriver = filepath.Base(driver)
		}
		for _, node := range filesIn(filepath.Join(dir, "drm"), "renderD*") {
			gpu.RenderNode = h.path("dev/dri", filepath.Base(node))
		}
		gpus = append(gpus, gpu)
	}
	return gpus
}

// GPUAt returns the Intel GPU at a PCI address, or the zero GPU.
func (h Host) GPUAt(address string) GPU {
	for _, gpu := range h.IntelGPUs() {
		if gpu.Address == address {
			return gpu
		}
	}
	return GPU{}
}

// MayHaveGPU reports whether a driver could find an Intel GPU here.
func (h Host) MayHaveGPU() bool { return len(h.IntelGPUs()) > 0 || h.IsWSL() }

// SharesNode reports whether the GPU's render node is the kernel's own, which all users of the
// machine lock. A container's /dev holds copies, each with a lock of its own.
func (h Host) SharesNode(gpu GPU) bool {
	table, err := os.Open(h.path("proc/self/mountinfo"))
	if err != nil {
		return true // nothing says otherwise
	}
	defer table.Close()
	var node unix.Stat_t
	mounts, err := mountinfo.GetMountsFromReader(table, mountinfo.FSTypeFilter("devtmpfs"))
	return err != nil || unix.Stat(gpu.RenderNode, &node) != nil || slices.ContainsFunc(mounts, func(m *mountinfo.Info) bool {
		return unix.Mkdev(uint32(m.Major), uint32(m.Minor)) == node.Dev
	})
}

// IsWSL reports whether the host gets its GPUs from Windows, so that the PCI bus does not show them.
func (h Host) IsWSL() bool {
	_, err := os.Stat(h.path("dev/dxg"))
	return err == nil
}

// A Problem is something that keeps a device from working, with what to do about it.
type Problem struct {
	Cause, Fix string
}

func (p *Problem) Error() string { return p.Cause + "; " + p.Fix }

// Check returns why this process cannot reach the GPU, or nil if it can.
func (g GPU) Check() *Problem {
	switch {
	case g.KernelDriver == "":
		return &Problem{fmt.Sprintf("no kernel driver is bound to the %s", g),
			"load i915 or xe with modprobe; `dmesg` says if the kernel or its firmware is too old for this GPU"}
	case g.RenderNode == "":
		return &Problem{fmt.Sprintf("the %s has no render node under kernel driver %s", g, g.KernelDriver),
			"bind it to i915 or xe"}
	}
	node, err := os.OpenFile(g.RenderNode, os.O_RDWR, 0)
	if err != nil {
		return nodeProblem(g.RenderNode, err)
	}
	node.Close()
	return nil
}

func nodeProblem(node string, err error) *Problem {
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return &Problem{node + " does not exist", "in a container, pass the GPU in with `--device /dev/dri -v /dev/dri:/dev/dri`"}
	case errors.Is(err, syscall.EACCES):
		return &Problem{"no permission to open " + node,
			"run `sudo usermod -aG " + groupOf(node) + " $USER` and log in again"}
	case errors.Is(err, syscall.EPERM):
		return &Problem{"this process's control group may not open " + node,
			"ask the scheduler or container engine for the GPU, as with Slurm's `--gres=gpu:1`"}
	}
	return &Problem{err.Error(), "see what `dmesg` says about the GPU"}
}

// groupOf names the group whose members may open the node. Distributions call it render.
func groupOf(node string) string {
	var stat syscall.Stat_t
	if syscall.Stat(node, &stat) == nil && stat.Gid != 0 {
		if group, err := user.LookupGroupId(strconv.Itoa(int(stat.Gid))); err == nil {
			return group.Name
		}
	}
	return "render"
}

// filesIn is filepath.Glob for a directory whose own name is not a pattern.
func filesIn(dir, pattern string) []string {
	names, _ := fs.Glob(os.DirFS(dir), pattern) // the patterns are well-formed
	for i, name := range names {
		names[i] = filepath.Join(dir, name)
	}
	return names
}

// readHex returns the number in a sysfs file, or 0.
func readHex(dir, name string) uint32 {
	text, _ := os.ReadFile(filepath.Join(dir, name))
	n, _ := strconv.ParseUint(strings.TrimSpace(string(text)), 0, 32)
	return uint32(n)
}

package inflate

import "golang.org/x/sys/cpu"

// accelerated is turned off by tests.
var accelerated = cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2

package starter

import (
	"regexp"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

var serverFlag = regexp.MustCompile(`^(tls|sse|api-key|temporal|namespace|task-queue|workers-arch)`)

// listServerFlagsApart keeps the flags for clusters and S3 from burying the few that a laptop needs.
func listServerFlagsApart(root *cobra.Command) {
	cobra.AddTemplateFunc("groupedUsages", func(flags *pflag.FlagSet) string {
		var usual, forServers pflag.FlagSet
		flags.VisitAll(func(flag *pflag.Flag) {
			if serverFlag.MatchString(flag.Name) {
				forServers.AddFlag(flag)
			} else {
				usual.AddFlag(flag)
			}
		})
		if !forServers.HasFlags() {
			return usual.FlagUsages()
		}
		return usual.FlagUsages() + "\nFlags for clusters and S3:\n" + forServers.FlagUsages()
	})
	root.SetUsageTemplate(strings.Replace(root.UsageTemplate(), ".LocalFlags.FlagUsages", "groupedUsages .LocalFlags", 1))
}

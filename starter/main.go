// Package starter is the command line: flags, progress and printing.
package starter

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"github.com/lesionlab/lesionlab/activities/intake"
	"github.com/lesionlab/lesionlab/infra/outdir"
	"github.com/lesionlab/lesionlab/infra/store/open"
	_ "github.com/lesionlab/lesionlab/internal/startup" // for its effect on the heap
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/settings"
	"github.com/lesionlab/lesionlab/worker"
)

// Exit statuses.
const (
	exitFailure     = 1
	exitBadInput    = 2
	exitInterrupted = 130
)

// Main runs lesionlab with the built-in model families and any others, and exits.
func Main(families ...family.Family) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second interrupt ends the process at once
	a := &app{families: worker.Families(families...)}
	err := a.command().ExecuteContext(ctx)
	if err == nil {
		os.Exit(0)
	}
	status := exitFailure
	if !a.started || isBadInput(err) {
		status = exitBadInput
	}
	var message strings.Builder
	switch unusable, hasProblems := errors.AsType[intake.Unusable](err); {
	case ctx.Err() != nil && a.detachable != "":
		status = exitInterrupted
		fmt.Fprintf(&message, "interrupted, but run %s goes on in the cluster: the same command attaches to it again, and lesionlab cancel %[1]s stops it", a.detachable)
	case ctx.Err() != nil:
		status = exitInterrupted
		message.WriteString("interrupted; finished work is kept, and the same command carries on")
	case hasProblems:
		fmt.Fprintf(&message, "%s\n\n", err)
		writeProblems(&message, unusable.Roster.Problems)
	default:
		message.WriteString(err.Error())
	}
	fmt.Fprintln(os.Stderr, "lesionlab:", printable(strings.TrimSpace(message.String())))
	os.Exit(status)
}

// badInput is a mistake in what the user gave, rather than a failure.
type badInput struct{ error }

func (b badInput) Unwrap() error { return b.error }

func isBadInput(err error) bool {
	_, isMarked := errors.AsType[badInput](err)
	return isMarked || errors.Is(err, outdir.ErrTaken) || errors.Is(err, outdir.ErrExists) || errors.Is(err, open.ErrLocation)
}

// blameSetting marks an error as the user's if a setting caused it.
func blameSetting(err error) error {
	if _, isSetting := errors.AsType[*settings.Problem](err); isSetting {
		return badInput{err}
	}
	return err
}

// app holds what the commands share.
type app struct {
	families []family.Family
	log      *zap.Logger
	// started is false while errors are still about the command line.
	started bool
	// detachable is the ID of a run that has reached a cluster.
	detachable string

	verbose, quiet, json bool
	store                string
	sse, sseKMSKey       string
	patience             time.Duration
	cluster              cluster
}

func (a *app) command() *cobra.Command {
	root := &cobra.Command{
		Use:   "lesionlab",
		Short: "Train a neural network, damage it, and measure what it still remembers",
		Long: "Train a neural network, damage it, and measure what it still remembers.\n\n" +
			"Start with:\n  lesionlab init\n  lesionlab run letters.yaml\n\n" +
			"A flag such as --store can also be set in the environment, as LESIONLAB_STORE.",
		Version:       version(),
		SilenceErrors: true, SilenceUsage: true,
		PersistentPreRunE: func(command *cobra.Command, _ []string) error { return a.start(command.Flags()) },
	}
	root.PersistentFlags().BoolVarP(&a.verbose, "verbose", "v", false, "log details to standard error")
	cobra.EnableCommandSorting = false
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title})
		for _, command := range commands {
			command.GroupID = title
			root.AddCommand(command)
		}
	}
	group("Studies:", a.initCommand(), a.keysCommand(), a.checkCommand(), a.runCommand())
	group("Results:", a.verifyCommand(), a.exportCommand(), a.predictCommand(), a.calibrateCommand())
	group("Recordings:", a.inspectCommand(), a.encodeCommand())
	group("Runs and workers:", a.listCommand(), a.statusCommand(), a.fetchCommand(), a.cancelCommand(), a.scheduleCommand(), a.workerCommand(), a.gcCommand())
	root.AddCommand(a.schemaCommand())
	listServerFlagsApart(root)
	return root
}

// start fills unset flags from the environment, and sets up logging.
func (a *app) start(flags *pflag.FlagSet) error {
	a.cluster.tlsTyped = flags.Changed("tls")
	var err error
	flags.VisitAll(func(flag *pflag.Flag) {
		names := append([]string{"LESIONLAB_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))}, temporalVariables[flag.Name]...)
		first := slices.IndexFunc(names, func(name string) bool { return os.Getenv(name) != "" })
		if first < 0 || flag.Changed {
			return
		}
		if value := os.Getenv(names[first]); flag.Value.Set(value) != nil {
			err = fmt.Errorf("%s: %q is not a value for --%s", names[first], value, flag.Name)
		}
	})
	a.log, a.started = zap.NewNop(), err == nil
	if a.verbose {
		a.log = newLogger(zapcore.DebugLevel)
	}
	return err
}

func newLogger(level zapcore.Level) *zap.Logger {
	return zap.New(zapcore.NewCore(zapcore.NewConsoleEncoder(zap.NewDevelopmentEncoderConfig()), zapcore.Lock(os.Stderr), level))
}

func (a *app) addOutputFlags(command *cobra.Command) {
	command.Flags().BoolVar(&a.json, "json", false, "print the result as JSON")
	command.Flags().BoolVarP(&a.quiet, "quiet", "q", false, "show no progress")
}

// oneArgument requires the argument that the command's usage names.
func oneArgument(command *cobra.Command, arguments []string) error {
	if len(arguments) != 1 {
		return fmt.Errorf("usage: %s", command.UseLine())
	}
	return nil
}

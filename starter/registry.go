package starter

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"go.temporal.io/sdk/client"

	"github.com/lesionlab/lesionlab/activities"
	"github.com/lesionlab/lesionlab/models/suggest"
)

// registry is a store's runs, with the cluster if one is named.
type registry struct {
	library   *activities.Library
	location  string
	engine    client.Client
	namespace string
}

// withRegistry gives a command the flags that find runs, and makes it do this with them.
func (a *app) withRegistry(command *cobra.Command, do func(ctx context.Context, r *registry, arguments []string) error) *cobra.Command {
	a.addStoreFlag(command)
	a.addClusterFlags(command, "the host:port of the cluster that runs were submitted to")
	a.addOutputFlags(command)
	if strings.HasSuffix(command.Use, "NAME") {
		command.ValidArgsFunction = a.completeRun
	}
	command.RunE = func(command *cobra.Command, arguments []string) error {
		objects, err := a.readStore(command.Context())
		if err != nil {
			return err
		}
		r := &registry{library: activities.NewLibrary(objects, a.families), location: objects.Location(), namespace: a.cluster.namespace}
		if a.cluster.address != "" {
			if r.engine, err = a.dial(command.Context()); err != nil {
				return err
			}
			defer r.engine.Close()
		}
		return do(command.Context(), r, arguments)
	}
	return command
}

// completeRun offers the store's runs to a shell, which has no use for errors.
func (a *app) completeRun(command *cobra.Command, arguments []string, _ string) (words []string, _ cobra.ShellCompDirective) {
	if len(arguments) > 0 || a.start(command.Flags()) != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	if objects, err := a.readStore(command.Context()); err == nil {
		runs, _ := activities.NewLibrary(objects, a.families).Runs(command.Context())
		for _, run := range runs {
			if words = append(words, run.ID+"\t"+cell(run.Name)); run.Name == folderName(run.Name) && !slices.Contains(words, run.Name) {
				words = append(words, run.Name)
			}
		}
	}
	return words, cobra.ShellCompDirectiveNoFileComp
}

// matching returns the runs with this name or schedule, or else the one whose ID starts so.
func (r *registry) matching(runs []*activities.Run, name string) ([]*activities.Run, error) {
	var named, identified []*activities.Run
	var names []string
	id := strings.TrimPrefix(name, activities.WorkflowID(""))
	for _, run := range runs {
		if names = append(names, run.Name); name != "" && (run.Name == name || run.Schedule == name) {
			named = append(named, run)
		} else if len(id) >= 4 && strings.HasPrefix(run.ID, id) {
			identified = append(identified, run)
		}
	}
	switch {
	case len(named) > 0:
		return named, nil
	case len(identified) == 1:
		return identified, nil
	case len(identified) > 1:
		return nil, badInput{fmt.Errorf("%d runs have an ID that starts with %s; give more of it", len(identified), name)}
	}
	advice := "lesionlab list shows those that it has"
	if nearest := suggest.Nearest(name, names); nearest != "" {
		advice = fmt.Sprintf("did you mean %q?", nearest)
	}
	return nil, badInput{fmt.Errorf("the store %s has no run %q; %s", r.location, name, advice)}
}

func (r *registry) called(ctx context.Context, name string) ([]*activities.Run, error) {
	runs, err := r.library.Runs(ctx)
	if err != nil {
		return nil, err
	}
	return r.matching(runs, name)
}

// find returns the latest run that a name or ID stands for.
func (r *registry) find(ctx context.Context, name string) (*standing, error) {
	runs, err := r.called(ctx, name)
	if err != nil {
		return nil, err
	}
	return r.standingOf(ctx, runs[len(runs)-1])
}

package activities

import (
	"context"
	"errors"

	"github.com/lesionlab/lesionlab/activities/intake"
	"github.com/lesionlab/lesionlab/infra/store"
	"github.com/lesionlab/lesionlab/models/cohort"
	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/deploy"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/novelty"
	"github.com/lesionlab/lesionlab/models/study"
)

func finalKey(arm *study.Arm) string {
	return arm.FinalKey(deploy.Revisions(arm.Variant, arm.Recorded != nil))
}

// TrainFinal trains one variant's classifier on everyone, and stores its model file.
func (a *Activities) TrainFinal(ctx context.Context, block Block) (Done, error) {
	return a.run(ctx, block, func(block Block) (bool, error) {
		plan, err := a.library.plan(ctx, block.Plan)
		if err != nil {
			return false, err
		}
		arm := plan.Finals()[block.Index]
		if stored, err := a.library.has(ctx, finalKey(arm)); stored || err != nil {
			return false, err
		}
		return true, a.withMemory(ctx, arm.Profile.Bytes, func() error { return a.library.trainFinal(ctx, arm) })
	})
}

func (l *Library) trainFinal(ctx context.Context, arm *study.Arm) error {
	checkpoint, err := l.firstCheckpoint(ctx, arm)
	if err != nil {
		return err
	}
	var inputs []*dataset.Table
	for _, preparation := range arm.Preparations() {
		table, err := l.needTable(ctx, preparation.Key)
		if err != nil {
			return err
		}
		inputs = append(inputs, table)
	}
	model, err := deploy.Train(ctx, arm, inputs, checkpoint, l.traits)
	if err != nil {
		return arm.Blame(err)
	}
	file, err := model.Encode()
	if err != nil {
		return fromModel(err)
	}
	return l.objects.Save(ctx, finalKey(arm), file)
}

func traitsKey(signal string) string {
	return study.Key("traits", cohort.Digest(signal, deploy.Revision))
}

// traits measures a stored signal, once for all variants. Their blocks reach it together, and some
// S3 servers hold the second writer of a key for seconds.
func (l *Library) traits(ctx context.Context, digest string) (*novelty.Traits, error) {
	traits, err, _ := l.measuring.Do(digest, func() (any, error) { return l.measure(ctx, digest) })
	return traits.(*novelty.Traits), err
}

func (l *Library) measure(ctx context.Context, digest string) (traits *novelty.Traits, err error) {
	if err := l.loadJSON(ctx, traitsKey(digest), &traits); !store.Lacking(err) {
		return traits, err
	}
	signal, err := intake.OpenSignal(ctx, l.objects, digest)
	if err == nil {
		traits, err = novelty.TraitsOf(signal)
	}
	if err != nil {
		return nil, lost(err)
	}
	return traits, l.saveJSON(ctx, traitsKey(digest), traits)
}

// firstCheckpoint returns that of replicate 0, or nil if the store lacks it.
func (l *Library) firstCheckpoint(ctx context.Context, arm *study.Arm) ([]byte, error) {
	found, err := l.findStart(ctx, arm.Checkpoints(arm.Spans()[0]))
	if err != nil || found.count == 0 {
		return nil, err
	}
	return found.records.At(0), nil
}

// Features returns what an arm's final classifier sees of each case. It writes nothing to the store.
func (l *Library) Features(ctx context.Context, arm *study.Arm) (*family.Final, error) {
	deployer, deploys := arm.Design.(family.Deployer)
	if !deploys || arm.Cases() == nil {
		return nil, ErrNoFeatures
	}
	checkpoint, err := l.firstCheckpoint(ctx, arm)
	if err != nil {
		return nil, err
	}
	return deployer.TrainFinal(ctx, arm.Built, arm.Seed, checkpoint)
}

// ErrNoFeatures says that a variant classifies no cases.
var ErrNoFeatures = errors.New("only the task classify has features for each case")

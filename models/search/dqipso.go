package search

import (
	"slices"

	"github.com/lesionlab/lesionlab/models/random"
)

const (
	inertia    = 0.72
	attraction = 1.49
)

// role is how a particle chooses its mask.
type role int

const (
	observing role = iota
	guessing
	filtering
	embeddingIn
	embeddingOut
	roles
)

// swarm is dynamic quantum-inspired particle swarm optimisation (Kasabov 2012).
type swarm struct {
	space     Space
	stream    random.Stream
	particles []particle
	best      landmark
	// filterChances falls evenly from the most relevant feature to the least.
	filterChances []float64
}

type particle struct {
	role role
	// positions has a number from 0 to 1 for each parameter, and angles a qubit for each feature.
	positions, velocities []float64
	angles, spins         []float64
	best                  landmark
	walk                  walk
}

// landmark is where a score was reached. It attracts qubits to the mask that was scored, since
// the angles of a particle that does not observe them say nothing of its score.
type landmark struct {
	scored
	positions []float64
}

func (l *landmark) improve(found scored, positions []float64) {
	if l.positions == nil || found.score > l.score {
		*l = landmark{found, append([]float64{}, positions...)}
	}
}

func newSwarm(space Space, population int, stream random.Stream) *swarm {
	s := &swarm{space: space, stream: stream, particles: make([]particle, population)}
	if space.Relevance != nil {
		s.filterChances = make([]float64, space.Features)
		for rank, feature := range space.ranking(&s.stream) {
			s.filterChances[feature] = 1 - (float64(rank)+0.5)/float64(space.Features)
		}
	}
	for i := range s.particles {
		p := &s.particles[i]
		p.role = space.roleOf(i, population)
		p.positions, p.velocities = uniform(len(space.Parameters), &s.stream), make([]float64, len(space.Parameters))
		p.angles, p.spins = slices.Repeat([]float64{undecided}, space.Features), make([]float64, space.Features)
		if p.embeds() {
			p.walk = newWalk(p.role == embeddingIn, space.ranking(&s.stream))
		}
	}
	return s
}

// roleOf gives each special role a tenth of the swarm, or one particle in a swarm of five to nine.
func (s Space) roleOf(particle, population int) role {
	each := max(population/10, 1)
	if s.Features == 0 || population < int(roles) || particle >= each*int(roles-1) {
		return observing
	}
	special := guessing + role(particle/each)
	if special == filtering && s.Relevance == nil {
		return observing
	}
	return special
}

func (p *particle) embeds() bool { return p.role == embeddingIn || p.role == embeddingOut }

func (s *swarm) propose() []Candidate {
	candidates := make([]Candidate, len(s.particles))
	for i := range s.particles {
		mask := s.maskOf(&s.particles[i])
		candidates[i] = Candidate{s.space.valuesAt(s.particles[i].positions), mask}
	}
	return candidates
}

func (s *swarm) maskOf(p *particle) []bool {
	switch p.role {
	case guessing:
		return drawMask(s.space.Features, &s.stream, evenChance)
	case filtering:
		return drawMask(s.space.Features, &s.stream, func(feature int) float64 { return s.filterChances[feature] })
	case embeddingIn, embeddingOut:
		if mask := p.walk.step(); mask != nil {
			return mask
		}
		p.walk.restart(s.best.scored, s.space.ranking(&s.stream))
		copy(p.positions, s.best.positions)
		if mask := p.walk.step(); mask != nil {
			return mask
		}
		return s.best.Mask
	default:
		return drawMask(s.space.Features, &s.stream, func(feature int) float64 { return chanceOfOne(p.angles[feature]) })
	}
}

func (s *swarm) learn(generation []scored) {
	for i, found := range generation {
		p := &s.particles[i]
		p.best.improve(found, p.positions)
		s.best.improve(found, p.positions)
	}
	for i, found := range generation {
		p := &s.particles[i]
		if p.embeds() {
			// Its parameters stay still, so that a change of score is due to the one feature.
			p.walk.judge(found)
			continue
		}
		for k, position := range p.positions {
			p.velocities[k] = s.accelerate(p.velocities[k], p.best.positions[k]-position, s.best.positions[k]-position)
			p.positions[k] = min(max(position+p.velocities[k], 0), 1)
		}
		for k, angle := range p.angles {
			p.spins[k] = s.accelerate(p.spins[k], angleOf(p.best.Mask[k])-angle, angleOf(s.best.Mask[k])-angle)
			p.angles[k] = min(max(angle+p.spins[k], leastAngle), mostAngle)
		}
	}
}

func (s *swarm) accelerate(velocity, toOwnBest, toSwarmBest float64) float64 {
	own, shared := s.stream.Float64(), s.stream.Float64()
	return float64(inertia*velocity) + float64(attraction*own*toOwnBest) + float64(attraction*shared*toSwarmBest)
}

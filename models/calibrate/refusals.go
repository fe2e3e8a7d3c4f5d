package calibrate

import "errors"

// The reasons for which a subject's observations give no estimate.
var (
	errNoDecline      = errors.New("no decline yet: the scores have not worsened by more than undamaged networks differ")
	errBeyond         = errors.New("the decline is beyond what was simulated, so the damage has no upper bound; add earlier visits, or raise the entry's steps or until_error")
	errOutlasted      = errors.New("too many simulated networks had not failed when their run ended; raise the entry's steps")
	errFailed         = errors.New("the failure threshold has already been reached")
	errNoThreshold    = errors.New("the study does not say what counts as failure; add until_error to the entry, or give --threshold")
	errFewSurvivors   = errors.New("too few simulated networks passed through this score before failing; raise replicates")
	errUnknownStep    = errors.New("only the rate per unit of time is identifiable; give --steps-per-unit, or times in a column step")
	errAgeingStep     = errors.New("the ageing schedule counts steps; give --steps-per-unit, or times in a column step")
	errFewVisits      = errors.New("too few observations for onset: it takes 4 after time 0, up to the time of failure")
	errNormalAgeing   = errors.New("no onset can be seen: the decline is within the range of ageing without disease")
	errAnyOnset       = errors.New("the visits fit an onset at any time; add visits around the start of the decline")
	errNoOnsetFits    = errors.New("no onset gives a decline of this shape under the study's ageing schedule")
	errOneObservation = errors.New("the mechanism is not separable from one observation; each estimate holds only under the mechanism that it assumes")
	errNoObservation  = errors.New("nothing was observed of this subject")
	errOneTime        = errors.New("it takes both learning_time and reference_time")
)

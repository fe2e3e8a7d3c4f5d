package activities

import "context"

// PrepareInputs turns one decoded input into the form that models take.
func (a *Activities) PrepareInputs(ctx context.Context, block Block) (Tally, error) {
	return run(ctx, func() (bool, error) {
		opened, err := a.library.open(ctx, block.Plan)
		if err != nil {
			return false, err
		}
		preparation := opened.Preparations()[block.Index]
		if stored, err := a.library.has(ctx, preparation.Key); stored || err != nil {
			return false, err
		}
		decoded, err := a.library.needTable(ctx, preparation.From)
		if err != nil {
			return false, err
		}
		prepared, err := preparation.Recipe.Prepare(decoded)
		if err != nil {
			return false, errUnchecked
		}
		content, err := prepared.Encode()
		if err != nil {
			return false, err
		}
		return true, a.library.objects.Save(ctx, preparation.Key, content)
	})
}

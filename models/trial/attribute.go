package trial

import (
	"context"

	"github.com/lesionlab/lesionlab/models/attribution"
	"github.com/lesionlab/lesionlab/models/family"
)

// Attribute returns a record of the attribution of each replicate from first to the end of the span.
func Attribute(ctx context.Context, healthy Healthy, first int, request attribution.Request) (family.Records, error) {
	b := newBench(healthy)
	count := request.Count(&b.profile)
	records := family.NewRecords(healthy.Replicates.End-first, 8*(2+2*count))
	for next := first; next < healthy.Replicates.End; next += b.profile.Batch {
		b.load(next)
		results, err := attribution.Compute(ctx, b.subjects(), request)
		if err != nil {
			return family.Records{}, err
		}
		for i, result := range results {
			record := records.At(next - first + i)
			putValues(record, 0, []float64{result.Intact, result.Empty})
			putValues(record, 2, result.Values)
			putValues(record, 2+count, result.StandardErrors)
		}
	}
	return records, nil
}

// ReadAttribution decodes a record that Attribute wrote.
func ReadAttribution(record []byte) attribution.Result {
	values := decodeValues(record)
	count := len(values)/2 - 1
	return attribution.Result{Intact: values[0], Empty: values[1], Values: values[2 : 2+count], StandardErrors: values[2+count:]}
}

package calibrate

import (
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/models/dataset"
)

func numbers(name string, values ...float64) dataset.Column {
	return dataset.Column{Name: name, Numbers: values}
}

func words(name string, cells ...string) dataset.Column {
	return dataset.Column{Name: name, Text: cells}
}

func TestRowsInAnyOrderBecomeSubjects(t *testing.T) {
	blank := math.NaN()
	got, err := ReadObservations(&dataset.Table{Columns: []dataset.Column{
		words("Patient", "07", "7", "07", "07"), numbers("Step", 20, blank, 10, 30),
		numbers("Accuracy", 0.7, blank, 0.9, blank), numbers("Failure step", blank, 55, blank, blank), words("site", "a", "b", "a", "a"),
	}})
	want := &Observations{Score: "accuracy", InSteps: true, Subjects: []*Subject{
		{Name: "07", Visits: []Visit{{10, 0.9}, {20, 0.7}}}, {Name: "7", FailureTime: 55},
	}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestMistakesInObservationsAreNamed(t *testing.T) {
	times, errors := numbers("time", 1, 2), numbers("error", 0.1, 0.2)
	for want, columns := range map[string][]dataset.Column{
		"a column is missing":             {errors},
		"cannot both be used":             {times, errors, numbers("accuracy", 1, 1)},
		"different units":                 {times, errors, numbers("failure_step", 9, 9)},
		`if "who" names the subjects`:     {words("who", "a", "b"), times, errors},
		"row 2: the subject is missing":   {words("subject", "a", ""), times, errors},
		"without units, dates":            {words("time", "2020-01-01", "2021-01-01"), errors},
		"row 2: the score has no time":    {numbers("time", 1, math.NaN()), errors},
		"counts from 0":                   {numbers("time", -1, 2), errors},
		"row 2: this subject already has": {numbers("time", 1, 1), errors},
		"divide percentages":              {times, numbers("accuracy", 90, 80)},
		"must be above 0":                 {numbers("failure_time", 0)},
		"an earlier row":                  {numbers("failure_time", 3, 4)},
	} {
		if _, err := ReadObservations(&dataset.Table{Columns: columns}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

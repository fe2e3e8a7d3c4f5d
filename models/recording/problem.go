package recording

// Problem is something wrong with one file of a cohort.
type Problem struct {
	// File is a path, with a line number where there is one.
	File string `json:"file"`
	// Fatal means that the recording cannot be used. Other problems are warnings.
	Fatal bool `json:"fatal"`
	// Text gives the cause and, where there is one, the remedy.
	Text string `json:"problem"`
}

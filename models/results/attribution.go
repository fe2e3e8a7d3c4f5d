package results

// Site names an element and places it on a sheet, such as a layer's weight matrix.
type Site struct {
	Name   string `json:"name"`
	Sheet  string `json:"sheet"`
	Row    int    `json:"row"`
	Column int    `json:"column"`
	// Scalp places an electrode as seen from above, to the right and forward of Cz, with Fpz at 1.
	Scalp *[2]float64 `json:"scalp,omitempty"`
}

// Attribution is how much one replicate's performance rests on each of its elements.
type Attribution struct {
	Variant   string `json:"variant"`
	Replicate int    `json:"replicate"`
	// Replicates is set for channels, bands and regions: the values are means over so many, and
	// if there are several, the standard errors are over them.
	Replicates int `json:"replicates,omitempty"`
	// Method is saliency, single-lesion or shapley, and Elements is what the study ranked.
	Method   string `json:"method"`
	Elements string `json:"elements"`
	// Methods describes it in sentences.
	Methods string `json:"methods"`
	// Metric is the performance that is shared out. Saliency is a share of all absolute weight instead.
	Metric string `json:"metric"`
	// Intact and Empty are the performance with all of the elements and with none.
	Intact        float64        `json:"intact"`
	Empty         float64        `json:"empty"`
	Contributions []Contribution `json:"contributions"`
}

// Contribution is one element's value. Its standard error is 0 if nothing was sampled.
type Contribution struct {
	Site
	Value         float64 `json:"value"`
	StandardError float64 `json:"standard_error"`
}

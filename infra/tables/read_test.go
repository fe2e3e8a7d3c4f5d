package tables

import (
	"encoding/csv"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/lesionlab/lesionlab/models/dataset"
)

// describe shows text in quotes and numbers bare.
func describe(table *dataset.Table) string {
	var columns []string
	for _, column := range table.Columns {
		if column.IsText() {
			columns = append(columns, fmt.Sprintf("%s%q", column.Name, column.Text))
		} else {
			columns = append(columns, fmt.Sprint(column.Name, column.Numbers))
		}
	}
	return strings.Join(columns, " ")
}

func checkRead(t *testing.T, content string, options ReadOptions, want string) {
	t.Helper()
	table, err := Read(saved(t, "t.csv", content), options)
	if err != nil {
		t.Errorf("%q with %+v: %v", content, options, err)
	} else if got := describe(table); got != want {
		t.Errorf("%q with %+v:\n got %s\nwant %s", content, options, got, want)
	}
}

const clean = "label,age,size\nA,61,1234.5\nB,70,-0.25\n"

var savedForms = map[string]string{
	"clean":              clean,
	"byte-order mark":    "\ufeff" + clean,
	"CRLF":               strings.ReplaceAll(clean, "\n", "\r\n"),
	"CR":                 strings.ReplaceAll(clean, "\n", "\r"),
	"doubled CR":         strings.ReplaceAll(clean, "\n", "\r\r\n"),
	"no last line end":   strings.TrimSpace(clean),
	"tabs":               strings.ReplaceAll(clean, ",", "\t"),
	"pipes":              strings.ReplaceAll(clean, ",", " | "),
	"aligned":            "label  age    size\n    A   61  1234.5 \n    B   70   -0.25\n",
	"spaces and commas":  "label age size\nA 61 1234,5\nB 70 -0,25\n",
	"sep line":           "sep=:\r\n" + strings.ReplaceAll(clean, ",", ":"),
	"German":             "label;age;size\nA;61;1.234,5\nB;70;-0,25\n",
	"French":             "label;age;size\nA;61;1\u202f234,5\nB;70;−0,25\n",
	"Swiss":              "label;age;size\nA;61;1’234.5\nB;70;-.25\n",
	"quoted thousands":   "label,age,size\nA,61,\"1,234.5\"\nB,70,-2.5E-01\n",
	"quoted commas":      "label,age,size\nA,61,\"1234,5\"\nB,70,\"-0,25\"\n",
	"padded quotes":      "\"label\" , \"age\",size \n \"A\" ,\" 61\",1234.5\u00a0\nB, ７０ ,-0.25\n",
	"empty rows":         "\n\nlabel,age,size\n,,\nA,61,1234.5\n  \nB,70,-0.25\n,,\n,,\n",
	"title":              "Memory study\n" + clean,
	"year as title":      "2024\n" + clean,
	"quoting title":      "\"Memory\" study\n" + clean,
	"long title":         "Memory, age, size, and all that, again\n" + clean,
	"padded title":       "Memory study,,\n,,\nSubjects,2,\n" + clean,
	"details":            "Exported,2024-01-02\nBy,Ada\n" + clean,
	"comments":           "# one, two, three\n#four\n" + clean,
	"group names":        "Who,Measures,\n" + clean,
	"NumPy header":       "# " + clean,
	"NumPy with spaces":  "# " + strings.ReplaceAll(clean, ",", " "),
	"trailing columns":   strings.ReplaceAll(clean, "\n", ",,,,,\n"),
	"trailing in data":   "label,age,size\nA,61,1234.5,\nB,70,-0.25,\n",
	"trailing in header": "label,age,size,\nA,61,1234.5\nB,70,-0.25\n",
	"margins":            ",,label,,age,size\n,,A,,61,1234.5\n,,B,,70,-0.25\n",
	"pandas index":       ",label,age,size\n4,A,61,1234.5\n9,B,70,-0.25\n",
	"index saved twice":  ",Unnamed: 0,label,age,size\n0,0,A,61,1234.5\n1,1,B,70,-0.25\n",
	"R write.csv":        "\"\",\"label\",\"age\",\"size\"\n\"1\",\"A\",61,1234.5\n\"2\",\"B\",70,-0.25\n",
	"R write.table":      "\"label\" \"age\" \"size\"\n\"1\" \"A\" 61 1234.5\n\"2\" \"B\" 70 -0.25\n",
}

func TestSavedFormsReadLikeTheCleanFile(t *testing.T) {
	const want = `label["A" "B"] age[61 70] size[1234.5 -0.25]`
	for name, content := range savedForms {
		t.Run(name, func(t *testing.T) {
			checkRead(t, content, ReadOptions{}, want)
			checkRead(t, content, ReadOptions{Text: []string{"LABEL"}}, want)
			checkRead(t, content, ReadOptions{Header: new(true)}, want)
		})
	}
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		wide, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(clean)
		must(t, err)
		checkRead(t, wide, ReadOptions{}, want)
	}
}

func TestRead(t *testing.T) {
	label := ReadOptions{Text: []string{"label"}}
	const bare = "column 1[1 4] column 2[0 5] column 3[3 6]"
	for _, c := range []struct {
		content string
		options ReadOptions
		want    string
	}{
		{"1,0,3\n4,5,6\n", ReadOptions{}, bare},
		{"1 0 3\n4 5 6\n", ReadOptions{}, bare},
		{"Patterns\n1,0,3,\n4,5,6,\n", ReadOptions{}, bare},
		{"My 2 patterns for the study\n\n1 0 3\n4 5 6\n", ReadOptions{}, bare},
		{"# 2 3 1\n1 0 3\n4 5 6\n", ReadOptions{}, bare},
		{"1,0,1\n", ReadOptions{}, "column 1[1] column 2[0] column 3[1]"},
		{"1,,,\n4,5,6,7\n", ReadOptions{}, "column 1[1 4] column 2[NaN 5] column 3[NaN 6] column 4[NaN 7]"},
		{"A,,\nB,5,6\nC,7,8\n", ReadOptions{}, `column 1["A" "B" "C"] column 2[NaN 5 7] column 3[NaN 6 8]`},
		{"A,NA,NA\nB,5,6\n", ReadOptions{}, `column 1["A" "B"] column 2[NaN 5] column 3[NaN 6]`},
		{"#,0,1\n#2,1,1\n", ReadOptions{}, `column 1["#" "#2"] column 2[0 1] column 3[1 1]`},
		{"1,5;2,5\n3,5;4,5\n", ReadOptions{}, "column 1[1.5 3.5] column 2[2.5 4.5]"},
		{"a,b\nc,d\n", ReadOptions{Header: new(false)}, `column 1["a" "c"] column 2["b" "d"]`},
		{"7,1\n8,0\n", ReadOptions{Header: new(false), Text: []string{"column 1"}}, `column 1["7" "8"] column 2[1 0]`},
		{"10,20\n1,0\n", ReadOptions{Header: new(true)}, "10[1] 20[0]"},
		{",0,1\n0,5,6\n1,7,8\n", ReadOptions{}, "0[5 7] 1[6 8]"},
		{",a,b\n0,w,x\n1,y,z\n", ReadOptions{}, `a["w" "y"] b["x" "z"]`},
		{"Title\na,b\nx,Patient 1\ny,Patient 2\n", ReadOptions{}, `a["x" "y"] b["Patient 1" "Patient 2"]`},
		{"label,0,1\n007,1,0\n1.50,0,1\n", label, `label["007" "1.50"] 0[1 0] 1[0 1]`},
		{"label,x\nlabel,1\nb,2\n", label, `label["label" "b"] x[1 2]`},
		{"first name\nAda\nMary Ann\nEve\n", ReadOptions{}, `first name["Ada" "Mary Ann" "Eve"]`},
		{"a,b\nx,Patient 1\ny,Patient 2\n", ReadOptions{}, `a["x" "y"] b["Patient 1" "Patient 2"]`},
		{"a,b\nx,1;2\ny,3;4\n", ReadOptions{}, `a["x" "y"] b["1;2" "3;4"]`},
		{"a,b\n\"x,\"\"y\"\"\nz\",1\n5\" nail,2\n", ReadOptions{}, `a["x,\"y\"\nz" "5\" nail"] b[1 2]`},
		{"a,b\ne\u0301,1\n\u00e9,2\n", ReadOptions{}, "a[\"\u00e9\" \"\u00e9\"] b[1 2]"},
		{"a,b\n1,None\n,-\nNA,NA\nn/a,?\nNaN,Na\nnull,\n?,x\n#N/A,x\n-,x\n.,x\n", ReadOptions{},
			`a[1 NaN NaN NaN NaN NaN NaN NaN NaN NaN] b["None" "-" "" "" "Na" "" "x" "x" "x" "x"]`},
		{"a,b\n1,\n2,\n", ReadOptions{}, "a[1 2] b[NaN NaN]"},
		{"dose,b\n10 mg,1\n20 mg,2\n", ReadOptions{}, `dose["10 mg" "20 mg"] b[1 2]`},
		{"grade,b\naverage,1\ngood,2\naverage,3\n", ReadOptions{}, `grade["average" "good" "average"] b[1 2 3]`},
		{"a,b\n1.234,1\n", ReadOptions{}, "a[1.234] b[1]"},
		{"a;b\n1,234;1\n", ReadOptions{}, "a[1.234] b[1]"},
		{"a;b\n1,234;0.5\n", ReadOptions{}, "a[1234] b[0.5]"},
		{"a\tb\n1.234\t0,125\n", ReadOptions{}, "a[1234] b[0.125]"},
		{"a\tb\n1.234\t1\n", ReadOptions{Decimal: "comma"}, "a[1234] b[1]"},
		{"a\tb\n1.234\t1\n", ReadOptions{Decimal: "point"}, "a[1.234] b[1]"},
		{"label;b\n1.5;2,5\n", label, `label["1.5"] b[2.5]`},
	} {
		checkRead(t, c.content, c.options, c.want)
	}
}

func TestReadRefuses(t *testing.T) {
	label := ReadOptions{Text: []string{"label"}}
	for _, c := range []struct {
		content string
		options ReadOptions
		want    string
	}{
		{"", label, ": the table is empty"},
		{" \n,,\n", ReadOptions{}, ": the table is empty"},
		{strings.Repeat("#\n", 2*mostComments), ReadOptions{Header: new(true)}, ": the table is empty"},
		{"label,b\n,\n", label, ":1: the table has a header but no rows"},
		{"Title\na,b,c\n", ReadOptions{}, ":2: the table has a header but no rows"},
		{"a,b,c\n1,2\n3,4,5\n6,7,8\n", ReadOptions{}, ":2: this row has 2 cells, but the header on line 1 has 3"},
		{"a,b,c\n1,2,3\n3,4,5,6\n6,7,8\n", ReadOptions{}, ":3: this row has 4 cells, but the header on line 1 has 3"},
		{"a,b\n1,2,3\n4,5,6\n", ReadOptions{}, ":2: this row has 3 cells, but the header on line 1 has 2"},
		{"a,b,c\n1,2\n4,5\n", ReadOptions{}, ":2: this row has 2 cells, but the header on line 1 has 3"},
		{"a,b,c\nw,x\ny,z\nu,v\n", ReadOptions{}, ":2: this row has 2 cells, but the header on line 1 has 3"},
		{"1,0\n1,0,1,1,0\n0,0,1,1,0\n", ReadOptions{}, ":1: this row has 2 cells, but the others have 5"},
		{"1\n1,0,1\n0,0,1\n", ReadOptions{}, ":1: this row has 1 cell, but the others have 3"},
		{"A\nB,0,1\nC,0,1\n", ReadOptions{}, ":1: this row has 1 cell, but the others have 3"},
		{"size\n1,5\n2,5\n", ReadOptions{}, ":2: this row has 2 cells, but the header on line 1 has 1"},
		{"1,0,1\nlabel,a,b\n1,1,1\n", label, ":1: this row of numbers stands above the header on line 2"},
		{"x,0,1\n1,0,1\n0,0,1\n", ReadOptions{}, `:1: this row, beginning "x", could be column names or data; set`},
		{"0,1,2,3\n1,0,1,1\n", ReadOptions{}, ":1: this row, beginning \"0\", could be column names or data"},
		{"a,b,a\n1,2,3\n", ReadOptions{}, `:1: columns 1 and 3 are both named "a"`},
		{"a,,c\n1,2,3\n", ReadOptions{}, ":1: column 2 has values but no name"},
		{"lable,b\n1,2\n", label, `:1: there is no column "label"; did you mean "lable"?`},
		{"digit,p0\n1,2\n", label, `:1: there is no column "label"; the columns are "digit", "p0"`},
		{"1,1\n1,2\n", label, `:1: there is no column "label"; the table has no header`},
		{"a,b\r1,2\r3,oops\r5,6\r", ReadOptions{}, `:3: "oops" in column "b" is not a number`},
		{"a,b,c\n-,-,\n1,2,x\n", ReadOptions{}, ":2: this row holds only dashes"},
		{"a,b\ncm,kg\n1,2\n3,4\n", ReadOptions{}, `:2: "cm" in column "a" is not a number`},
		{"a,b\n1,2\n3,0x1p3\n5,1_0\n6,7\n", ReadOptions{}, `:3: "0x1p3" in column "b" is not a number`},
		{"a,b\n1,2\n3,-Inf\n", ReadOptions{}, `:3: "-Inf" in column "b" is not a finite number`},
		{"a,b\n1,2\n3,1e999\n", ReadOptions{}, `:3: "1e999" in column "b" is too large`},
		{"a,b\n1%,1\n2%,1\n3%,1\n4%,1\n5%,1\n6%,1\n7%,1\n8%,1\n9%,1\n", ReadOptions{}, `:2: "1%" in column "a" is a number with a unit`},
		{"label,b\nA,1\nB,2\nTotal,3\n", label, `:4: the last row, "Total", sums up the others`},
		{",a,b\n0,1,1\n1,2,2\nmean,1.5,1.5\n", ReadOptions{}, `:4: the last row, "mean", sums up the others`},
		{clean + "Source: our clinic,,\n", label, `:4: the last row, "Source: our clinic", is a note`},
		{clean + "\nFrom our clinic\n", label, `:5: the last row, "From our clinic", is a note`},
		{"a\tb\n1\t2\n3\t1,234\n", ReadOptions{}, ":3: \"1,234\" in column \"b\" could have decimals or thousands; set `decimal: point`"},
		{"a;b\n1;1.234\n", ReadOptions{}, `:2: "1.234" in column "b" could have decimals or thousands`},
		{"a,b\n1,\"1,234\"\n", ReadOptions{}, `:2: "1,234" in column "b" could have decimals or thousands`},
		{"a;b\n1,5;2\n3;4.5\n", ReadOptions{}, `:3: "4.5" in column "b" has another decimal mark than "1,5" in column "a" on line 2`},
		{"a;b\n1,5;2\n", ReadOptions{Decimal: "point"}, ":2: \"1,5\" in column \"a\" is not a number under `decimal: point`"},
		{"a;b\n1.5;2\n", ReadOptions{Decimal: "comma"}, ":2: \"1.5\" in column \"a\" is not a number under `decimal: comma`"},
		{clean, ReadOptions{Decimal: "dot"}, `: decimal is "dot", but must be point or comma`},
		{"a,b\n1,x\n2,\"y\n3,z\n", ReadOptions{}, ":3: a quotation mark opens a cell here and is never closed"},
		{"a,b\n1,\"x\n2,\"y\"\n", ReadOptions{}, ":2: a quotation mark opens a cell here and is never closed"},
		{"a,b\r\n1,x\r\n2,caf\xe9\r\n", ReadOptions{}, ":3: byte 0xE9 is not valid UTF-8"},
		{"\ufeffa,b\n2,caf\xe9\n", ReadOptions{}, ":2: byte 0xE9 is not valid UTF-8"},
		{"a\x00,\x00b\x00", ReadOptions{}, ":1: a NUL byte"},
		{"PK\x03\x04\x14\x00", ReadOptions{}, ": this is a spreadsheet workbook"},
		{strings.Repeat("1,", maxColumns+1), ReadOptions{}, ":1: this row has more than the limit of 1000000 columns"},
	} {
		path := saved(t, "t.csv", c.content)
		if _, err := Read(path, c.options); err == nil || !strings.HasPrefix(err.Error(), path+c.want) {
			t.Errorf("%.80q:\n got %v\nwant %s", c.content, err, c.want)
		}
	}
}

func TestReadRefusesWhatIsNoTable(t *testing.T) {
	huge := saved(t, "huge.csv", "")
	must(t, os.Truncate(huge, maxFileBytes+1))
	for path, want := range map[string]string{
		t.TempDir():                            "this is a folder, not a table",
		filepath.Join(t.TempDir(), "gone.csv"): "no such file or directory",
		huge:                                   "the file is larger than the limit of 2 GiB for a table",
	} {
		if _, err := Read(path, ReadOptions{}); err == nil || err.Error() != path+": "+want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestPlacesCountEveryLine(t *testing.T) {
	table, err := parse("t.csv", "sep=,\r\nTitle\n\na,b\n\"x\r\ny\",1\r\n\r\nz,2", ReadOptions{})
	must(t, err)
	if want := []string{"t.csv:5", "t.csv:8"}; !slices.Equal([]string{table.Place(0), table.Place(1)}, want) {
		t.Errorf("got %v, want %v", table.Lines, want)
	}
}

func TestReferenceTablesMatchAStrictReader(t *testing.T) {
	dir := filepath.Join(environment(t, "LESIONLAB_REFERENCE_DATA"), "tables")
	for _, name := range []string{"iris.csv", "breast-cancer.csv", "digits-stored.csv", "digits-test.csv"} {
		content, err := os.ReadFile(filepath.Join(dir, name))
		must(t, err)
		records, err := csv.NewReader(strings.NewReader(string(content))).ReadAll()
		must(t, err)
		want := &dataset.Table{Columns: make([]dataset.Column, len(records[0]))}
		for i := range want.Columns {
			column := &want.Columns[i]
			column.Name = records[0][i]
			for _, record := range records[1:] {
				if number, err := strconv.ParseFloat(record[i], 64); err == nil {
					column.Numbers = append(column.Numbers, number)
				} else {
					column.Text = append(column.Text, record[i])
				}
			}
		}
		checkRead(t, string(content), ReadOptions{}, describe(want))
	}
}

func TestAnyDialectGivesTheSameNumbers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows, columns := rapid.IntRange(1, 20).Draw(t, "rows"), rapid.IntRange(2, 6).Draw(t, "columns")
		decimal := rapid.SampledFrom([]string{".", ","}).Draw(t, "decimal")
		records, want := make([][]string, rows+1), &dataset.Table{}
		for i := range columns {
			column := dataset.Column{Name: fmt.Sprint("c", i), Numbers: rapid.SliceOfN(rapid.Float64Range(-1e9, 1e9), rows, rows).Draw(t, "numbers")}
			column.Numbers[0] = 0.5 // settles the decimal mark
			records[0] = append(records[0], column.Name)
			for row, number := range column.Numbers {
				records[row+1] = append(records[row+1], strings.Replace(fmt.Sprint(number), ".", decimal, 1))
			}
			want.Columns = append(want.Columns, column)
		}
		var text strings.Builder
		text.WriteString(rapid.SampledFrom([]string{"", "Title\n", "# made by us, today\n", "Our data; 2024, May\n\n"}).Draw(t, "title"))
		writer := csv.NewWriter(&text)
		writer.Comma, writer.UseCRLF = rapid.SampledFrom([]rune(separators)).Draw(t, "separator"), rapid.Bool().Draw(t, "CRLF")
		if err := writer.WriteAll(records); err != nil {
			t.Fatal(err)
		}
		got, err := parse("t.csv", text.String(), ReadOptions{})
		if err != nil || describe(got) != describe(want) {
			t.Fatalf("%q: got %v, %v", text.String(), got, err)
		}
	})
}

func TestNumbersRoundAsStrconvDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		cell := rapid.StringMatching(`[-+]?[0-9]{1,9}(\.[0-9]{0,12})?`).Draw(t, "cell")
		want, _ := strconv.ParseFloat(cell, 64)
		got, err := parseNumber(cell, '.')
		if err != nil || math.Float64bits(got) != math.Float64bits(want) || !classify(cell).isNumber() {
			t.Fatalf("%s: got %v, %v", cell, got, err)
		}
	})
}

func FuzzParse(f *testing.F) {
	for _, content := range savedForms {
		f.Add(content, "", uint8(0))
		f.Add(content, "label", uint8(4))
	}
	f.Fuzz(func(t *testing.T, text, name string, choice uint8) {
		options := ReadOptions{
			Text:    strings.Fields(name),
			Decimal: []string{"", "point", "comma"}[choice%3],
			Header:  []*bool{nil, new(true), new(false)}[choice/3%3],
		}
		if checkText(text) != nil {
			return
		}
		table, err := parse("t.csv", text, options)
		if err != nil {
			return
		}
		if table.Rows() == 0 || len(table.Lines) != table.Rows() {
			t.Fatalf("%d rows and %d places", table.Rows(), len(table.Lines))
		}
		for _, column := range table.Columns {
			infinite := slices.ContainsFunc(column.Numbers, func(x float64) bool { return math.IsInf(x, 0) })
			if column.Name == "" || len(column.Numbers)+len(column.Text) != table.Rows() || infinite {
				t.Fatalf("malformed column %+v", column)
			}
		}
	})
}

func BenchmarkReadDigits(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	text := []byte("label")
	for i := range 784 {
		text = fmt.Appendf(text, ",p%d", i)
	}
	for row := range 60_000 {
		text = fmt.Appendf(text, "\n%d", row%10)
		for i := range 784 {
			brightness := 0
			if (i+row)%28 < 6 { // a stroke across each line of the picture
				brightness = random.IntN(256)
			}
			text = strconv.AppendInt(append(text, ','), int64(brightness), 10)
		}
	}
	path := saved(b, "digits.csv", string(text))
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		_, err := Read(path, ReadOptions{Text: []string{"label"}})
		must(b, err)
	}
}

func TestRowNamesUnderAnEmptyCornerCanBeKept(t *testing.T) {
	table, err := Read(saved(t, "matrix.csv", ",a,b\nb,1,0\na,0,2\n"), ReadOptions{RowNames: true})
	if must(t, err); len(table.Columns) != 3 || table.Columns[0].Name != "row" || table.Columns[0].Text[0] != "b" {
		t.Errorf("got %s", describe(table))
	}
}

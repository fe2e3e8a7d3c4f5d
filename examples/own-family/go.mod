module example.org/willshaw

go 1.26.8

require github.com/lesionlab/lesionlab v0.0.0

replace github.com/lesionlab/lesionlab => ../..

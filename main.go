// Command lesionlab trains neural networks, damages them and measures what they still remember.
package main

import "github.com/lesionlab/lesionlab/starter"

func main() { starter.Main() }

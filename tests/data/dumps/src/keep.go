// Writes one heap profile as text and as a protocol buffer.
package main

import (
	"os"
	"runtime"
	"runtime/pprof"
)

var kept [][]byte

func remember() []byte { return make([]byte, 4096) }

func main() {
	for i := 0; i < 5000; i++ {
		kept = append(kept, remember())
	}
	runtime.GC()
	for debug, name := range []string{"go.pb.gz", "go.heap"} {
		file, _ := os.Create(name)
		pprof.Lookup("heap").WriteTo(file, debug)
		file.Close()
	}
}

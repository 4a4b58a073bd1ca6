package main

import (
	"context"
	"os"
	"runtime/pprof"
	"sync"
	"time"
)

type Door struct{ sync.Mutex }

func (d *Door) Enter() { d.Lock() }

func wait(orders chan int) { <-orders }

func main() {
	orders, door := make(chan int), &Door{}
	door.Lock()
	pprof.Do(context.Background(), pprof.Labels("job", "stock"), func(context.Context) {
		for i := 0; i < 3; i++ {
			go wait(orders)
		}
	})
	go door.Enter()
	time.Sleep(50 * time.Millisecond)
	pprof.Lookup("goroutine").WriteTo(os.Stdout, 1)
	pprof.Lookup("goroutine").WriteTo(os.Stderr, 2)
}

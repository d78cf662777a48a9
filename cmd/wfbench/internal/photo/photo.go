// Package photo makes stand-ins for a camera's pictures: JPEG files with shapes, texture and grain,
// of about 4 MB for 12 megapixels.
package photo

import (
	"bytes"
	"image"
	"image/jpeg"
	"math/rand/v2"
	"runtime"

	"golang.org/x/sync/errgroup"
)

// Series returns so many different photographs, which are the same on every run.
func Series(count, width, height int) ([][]byte, error) {
	series := make([][]byte, count)
	var group errgroup.Group
	group.SetLimit(runtime.NumCPU())
	for i := range series {
		group.Go(func() error {
			random := rand.New(rand.NewPCG(uint64(i), 0))
			picture := image.NewYCbCr(image.Rect(0, 0, width, height), image.YCbCrSubsampleRatio420)
			paint(picture.Y, picture.YStride, random, []octave{{400, 70}, {60, 25}, {9, 14}, {2, 7}, {1, 4}})
			paint(picture.Cb, picture.CStride, random, []octave{{300, 30}, {20, 6}, {2, 2}})
			paint(picture.Cr, picture.CStride, random, []octave{{300, 30}, {20, 6}, {2, 2}})
			var file bytes.Buffer
			err := jpeg.Encode(&file, picture, &jpeg.Options{Quality: 92})
			series[i] = file.Bytes()
			return err
		})
	}
	return series, group.Wait()
}

// octave is smooth noise whose features are size pixels across. A plane's strengths add up to at most 127.
type octave struct{ size, strength int }

func paint(plane []uint8, stride int, random *rand.Rand, octaves []octave) {
	for i := range plane {
		plane[i] = 128
	}
	for _, o := range octaves {
		knots := func() []int {
			row := make([]int, stride/o.size+2)
			for i := range row {
				row[i] = random.IntN(2*o.strength+1) - o.strength
			}
			return row
		}
		var above []int
		below := knots()
		for y := range len(plane) / stride {
			down := y % o.size
			if down == 0 {
				above, below = below, knots()
			}
			for x := range stride {
				knot, across := x/o.size, x%o.size
				left, right := above[knot]*(o.size-down)+below[knot]*down, above[knot+1]*(o.size-down)+below[knot+1]*down
				plane[y*stride+x] += uint8((left*(o.size-across) + right*across) / (o.size * o.size))
			}
		}
	}
}

package install

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
)

// icons draws the sizes that manifest.json names.
func icons() (map[string][]byte, error) {
	files := map[string][]byte{}
	for _, size := range []int{16, 32, 48, 128} {
		var file bytes.Buffer
		if err := png.Encode(&file, drawIcon(size)); err != nil {
			return nil, err
		}
		files[fmt.Sprintf("icon%d.png", size)] = file.Bytes()
	}
	return files, nil
}

// drawIcon draws a white wire with a plug at each end on a rounded blue square. Each shape is a signed
// distance from the centre of a unit square, which gives smooth edges at any size.
func drawIcon(size int) image.Image {
	scale := float64(size)
	coverage := func(distance float64) float64 { return min(max(0.5-distance*scale, 0), 1) }
	icon := image.NewNRGBA(image.Rect(0, 0, size, size))
	for row := range size {
		for column := range size {
			x, y := (float64(column)+0.5)/scale-0.5, (float64(row)+0.5)/scale-0.5
			square := math.Hypot(max(math.Abs(x)-0.28, 0), max(math.Abs(y)-0.28, 0)) - 0.22
			white := coverage(min(halfWire(x, y), halfWire(-x, -y)))
			tint := func(base float64) uint8 { return uint8(base + (255-base)*white) }
			icon.SetNRGBA(column, row, color.NRGBA{R: tint(37), G: tint(99), B: tint(235), A: uint8(255 * coverage(square))})
		}
	}
	return icon
}

// halfWire runs from the centre up, then right to a plug.
func halfWire(x, y float64) float64 {
	const reach, thickness, plug = 0.24, 0.06, 0.13
	up := math.Hypot(x, y-min(max(y, -reach), 0))
	right := math.Hypot(x-min(max(x, 0), reach), y+reach)
	return min(min(up, right)-thickness, math.Hypot(x-reach, y+reach)-plug)
}

package archive

import (
	"context"
	"io"
	"runtime"

	"github.com/klauspost/pgzip"
)

const (
	// level is the fastest that stays within 4% of zlib's default size on libraries.
	level = 7
	// blockSize is fixed, so the number of cores changes the speed and never the bytes.
	blockSize = 1 << 20
	// maxBlocks bounds the memory in use on a machine with many cores.
	maxBlocks = 16
)

func newParallelGzip(w io.Writer) (*pgzip.Writer, error) {
	compressor, err := pgzip.NewWriterLevel(w, level)
	if err != nil {
		return nil, err
	}
	return compressor, compressor.SetConcurrency(blockSize, min(2*runtime.GOMAXPROCS(0), maxBlocks))
}

// A gzip stream with no optional fields is a deflate stream inside these.
const gzipHeaderSize, gzipTrailerSize = 10, 8

// bareDeflate passes a gzip stream on without its header and trailer, which
// lets a zip file use the parallel compressor.
type bareDeflate struct {
	out     io.Writer
	skipped int
	held    []byte
}

func (b *bareDeflate) Write(data []byte) (int, error) {
	skip := min(len(data), gzipHeaderSize-b.skipped)
	b.skipped += skip
	b.held = append(b.held, data[skip:]...)
	ready := max(0, len(b.held)-gzipTrailerSize)
	_, err := b.out.Write(b.held[:ready])
	b.held = append(b.held[:0], b.held[ready:]...)
	return len(data), err
}

// Interruptible makes a long copy from r stop when ctx ends.
func Interruptible(ctx context.Context, r io.Reader) io.Reader { return interruptible{ctx, r} }

type interruptible struct {
	ctx context.Context
	io.Reader
}

func (r interruptible) Read(buffer []byte) (int, error) {
	if r.ctx.Err() != nil {
		return 0, context.Cause(r.ctx)
	}
	return r.Reader.Read(buffer)
}

package coverage

import (
	"encoding/binary"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
)

// numbering changes whenever findBlocks would give another table, since stored sets index it.
const numbering = "-1"

// cachedBlocks is findBlocks, which takes seconds, with the answer kept at path unless that is empty.
func cachedBlocks(library io.ReaderAt, path string) ([]block, error) {
	data, _ := os.ReadFile(path) // what is missing is made anew
	if blocks := decodeTable(data); blocks != nil {
		return blocks, nil
	}
	blocks, err := findBlocks(library)
	if err == nil && path != "" && os.MkdirAll(filepath.Dir(path), 0o755) == nil {
		_ = renameio.WriteFile(path, encodeTable(blocks), 0o644) // a read-only cache is only slower
	}
	return blocks, err
}

func encodeTable(blocks []block) (data []byte) {
	for _, b := range blocks {
		data = binary.LittleEndian.AppendUint32(data, uint32(b))
	}
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
}

// decodeTable returns nil if the table is damaged.
func decodeTable(data []byte) []block {
	end := len(data) - 4
	if end <= 0 || end%4 != 0 || crc32.ChecksumIEEE(data[:end]) != binary.LittleEndian.Uint32(data[end:]) {
		return nil
	}
	blocks := make([]block, end/4)
	for i := range blocks {
		blocks[i] = block(binary.LittleEndian.Uint32(data[4*i:]))
	}
	return blocks
}

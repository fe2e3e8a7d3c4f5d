package tables

import (
	"cmp"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"

	"github.com/klauspost/compress/s2"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

const parquetMagic = "PAR1"

// parquetColumn is a required column. A byte array is a string.
type parquetColumn struct {
	name string
	kind format.Type
}

// parquetFile frames encoded chunks as a Parquet file, with one checksummed Snappy page for each.
// After its first error it writes nothing more.
type parquetFile struct {
	w          io.Writer
	columns    []parquetColumn
	groups     []format.RowGroup
	offset     int64
	compressed []byte
	err        error
}

func (f *parquetFile) beginGroup(rows int) {
	f.begin()
	f.groups = append(f.groups, format.RowGroup{NumRows: int64(rows), FileOffset: f.offset, Ordinal: int16(len(f.groups))})
}

func (f *parquetFile) begin() {
	if f.offset == 0 {
		f.write([]byte(parquetMagic))
	}
}

// writeChunk writes the next column of the current row group.
func (f *parquetFile) writeChunk(c chunk) {
	f.err = cmp.Or(f.err, c.err)
	group := &f.groups[len(f.groups)-1]
	column := f.columns[len(group.Columns)]
	meta := format.ColumnMetaData{
		Type:         column.kind,
		Encoding:     []format.Encoding{c.encoding},
		PathInSchema: []string{column.name},
		Codec:        format.Snappy,
		NumValues:    group.NumRows,
		Statistics:   c.statistics,
	}
	if c.dictionarySize > 0 {
		meta.Encoding = append(meta.Encoding, format.Plain)
		meta.DictionaryPageOffset = f.offset
		f.writePage(&meta, c.dictionary, format.PageHeader{
			Type:                 format.DictionaryPage,
			DictionaryPageHeader: thrift.New(format.DictionaryPageHeader{NumValues: int32(c.dictionarySize), Encoding: format.Plain}),
		})
	}
	meta.DataPageOffset = f.offset
	f.writePage(&meta, c.data, format.PageHeader{
		Type: format.DataPage,
		DataPageHeader: thrift.New(format.DataPageHeader{
			NumValues:               int32(group.NumRows),
			Encoding:                c.encoding,
			DefinitionLevelEncoding: format.RLE,
			RepetitionLevelEncoding: format.RLE,
		}),
	})
	group.Columns = append(group.Columns, format.ColumnChunk{MetaData: meta})
	group.TotalByteSize += meta.TotalUncompressedSize
	group.TotalCompressedSize += meta.TotalCompressedSize
}

func (f *parquetFile) writePage(meta *format.ColumnMetaData, data []byte, header format.PageHeader) {
	f.compressed = s2.EncodeSnappy(f.compressed[:cap(f.compressed)], data)
	header.UncompressedPageSize = int32(len(data))
	header.CompressedPageSize = int32(len(f.compressed))
	header.CRC = int32(crc32.ChecksumIEEE(f.compressed))
	headerSize := f.writeThrift(&header)
	f.write(f.compressed)
	meta.TotalUncompressedSize += int64(headerSize + len(data))
	meta.TotalCompressedSize += int64(headerSize + len(f.compressed))
}

func (f *parquetFile) close() error {
	footer := format.FileMetaData{
		Version:   2,
		Schema:    []format.SchemaElement{{Name: "schema", NumChildren: thrift.New(int32(len(f.columns)))}},
		RowGroups: f.groups,
		CreatedBy: "lesionlab",
	}
	for _, column := range f.columns {
		element := format.SchemaElement{Name: column.name, Type: thrift.New(column.kind), RepetitionType: thrift.New(format.Required)}
		if column.kind == format.ByteArray {
			element.ConvertedType = thrift.New(deprecated.UTF8)
			element.LogicalType.Value = &format.StringType{}
		}
		footer.Schema = append(footer.Schema, element)
		footer.ColumnOrders = append(footer.ColumnOrders, format.ColumnOrder{Value: &format.TypeDefinedOrder{}})
	}
	for _, group := range f.groups {
		footer.NumRows += group.NumRows
	}
	f.begin()
	size := f.writeThrift(&footer)
	f.write(append(binary.LittleEndian.AppendUint32(nil, uint32(size)), parquetMagic...))
	err := f.err
	f.err = cmp.Or(err, errors.New("the Parquet file is already closed"))
	return err
}

func (f *parquetFile) writeThrift(value any) (size int) {
	encoded, err := thrift.Marshal(new(thrift.CompactProtocol), value)
	f.err = cmp.Or(f.err, err)
	f.write(encoded)
	return len(encoded)
}

func (f *parquetFile) write(data []byte) {
	if f.err == nil {
		_, f.err = f.w.Write(data)
		f.offset += int64(len(data))
	}
}

package metadata

import (
	"strings"

	"github.com/bep/imagemeta"
)

// exifName returns a tag's name in XMP, or "" if it only describes the file's layout.
func exifName(tag imagemeta.TagInfo) string {
	switch tag.Tag {
	case "StripOffsets", "StripByteCounts", "RowsPerStrip", "TileOffsets", "TileByteCounts", "ThumbnailOffset", "ThumbnailLength",
		"JPEGTables", "PhotoshopSettings", "ICC_Profile", "ApplicationNotes", "IPTC-NAA":
		return ""
	case "ModifyDate":
		return "tiff:DateTime"
	case "CreateDate":
		return "exif:DateTimeDigitized"
	case "ISO":
		return "exif:ISOSpeedRatings"
	case "ExposureCompensation":
		return "exif:ExposureBiasValue"
	case "ExifImageWidth":
		return "exif:PixelXDimension"
	case "ExifImageHeight":
		return "exif:PixelYDimension"
	case "ImageHeight":
		return "tiff:ImageLength"
	}
	switch {
	case strings.HasPrefix(tag.Tag, imagemeta.UnknownPrefix), strings.HasPrefix(tag.Tag, "MakerNote"):
		return ""
	case tag.Namespace == "IFD0":
		return "tiff:" + tag.Tag
	default:
		return "exif:" + tag.Tag
	}
}

// exifEquivalents fill in descriptive properties that neither XMP nor IPTC gave.
var exifEquivalents = []struct{ exif, xmp string }{
	{"tiff:ImageDescription", "dc:description"},
	{"tiff:Artist", "dc:creator"},
	{"tiff:Copyright", "dc:rights"},
	{"tiff:Software", "xmp:CreatorTool"},
}

// exifCopies are further tags that repeat a property: Windows writes the first five.
var exifCopies = map[string]string{
	"XPTitle": "dc:title", "XPAuthor": "dc:creator", "XPKeywords": "dc:subject", "XPSubject": "dc:description", "XPComment": "exif:UserComment",
	"SerialNumber": "aux:SerialNumber", "LensSerialNumber": "aux:LensSerialNumber", "OwnerName": "aux:OwnerName",
}

// Repeating returns the properties from EXIF that may say the same as another.
func Repeating(property string) (names []string) {
	for _, pair := range exifEquivalents {
		if pair.xmp == property {
			names = append(names, pair.exif)
		}
	}
	for tag, repeated := range exifCopies {
		if repeated == property {
			names = append(names, "tiff:"+tag, "exif:"+tag)
		}
	}
	return names
}

// dataSet is a value of IPTC's application record, with the XMP property that the standard pairs it with.
type dataSet struct {
	number         byte
	name, property string
}

var dataSets = []dataSet{
	{5, "ObjectName", "dc:title"},
	{10, "Urgency", "photoshop:Urgency"},
	{15, "Category", "photoshop:Category"},
	{20, "SupplementalCategories", "photoshop:SupplementalCategories"},
	{25, "Keywords", "dc:subject"},
	{40, "SpecialInstructions", "photoshop:Instructions"},
	{55, "DateCreated", "photoshop:DateCreated"},
	{80, "By-line", "dc:creator"},
	{85, "By-lineTitle", "photoshop:AuthorsPosition"},
	{90, "City", "photoshop:City"},
	{92, "Sub-location", "Iptc4xmpCore:Location"},
	{95, "Province-State", "photoshop:State"},
	{100, "Country-PrimaryLocationCode", "Iptc4xmpCore:CountryCode"},
	{101, "Country-PrimaryLocationName", "photoshop:Country"},
	{103, "OriginalTransmissionReference", "photoshop:TransmissionReference"},
	{105, "Headline", "photoshop:Headline"},
	{110, "Credit", "photoshop:Credit"},
	{115, "Source", "photoshop:Source"},
	{116, "CopyrightNotice", "dc:rights"},
	{120, "Caption-Abstract", "dc:description"},
	{122, "Writer-Editor", "photoshop:CaptionWriter"},
}

// iptcName returns the property of a data set, or "".
func iptcName(name string) string {
	for _, set := range dataSets {
		if set.name == name {
			return set.property
		}
	}
	return ""
}

// Reads and writes Package URLs with packageurl-go.
package main

import (
	"conformance/adapter/protocol"

	"github.com/package-url/packageurl-go"
)

type parts struct {
	Type, Namespace, Name, Version, Subpath string
	Qualifiers                              map[string]string
}

// orNull spells an absent part as the suite does. The library leaves it empty.
func orNull[T string | map[string]string](part T) any {
	if len(part) == 0 {
		return nil
	}
	return part
}

func parse(text string, _ *protocol.Context) (any, error) {
	purl, err := packageurl.FromString(text)
	if err != nil {
		return nil, protocol.Reject(err)
	}
	return map[string]any{
		"type":       purl.Type,
		"namespace":  orNull(purl.Namespace),
		"name":       purl.Name,
		"version":    orNull(purl.Version),
		"qualifiers": orNull(purl.Qualifiers.Map()),
		"subpath":    orNull(purl.Subpath),
	}, nil
}

func validate(text string, _ *protocol.Context) (any, error) {
	purl, err := packageurl.FromString(text)
	if err != nil {
		return nil, protocol.Reject(err)
	}
	return purl.ToString(), nil
}

func build(in parts, _ *protocol.Context) (any, error) {
	qualifiers := packageurl.QualifiersFromMap(in.Qualifiers)
	purl := packageurl.NewPackageURL(in.Type, in.Namespace, in.Name, in.Version, qualifiers, in.Subpath)
	// The constructor checks nothing.
	if err := purl.Normalize(); err != nil {
		return nil, protocol.Reject(err)
	}
	return purl.ToString(), nil
}

func main() {
	protocol.Serve(protocol.Adapter{
		Name:    "packageurl-go",
		Version: "0.1.7",
		Methods: map[string]protocol.Handler{
			"purl.parse":    protocol.Typed(parse),
			"purl.validate": protocol.Typed(validate),
			"purl.build":    protocol.Typed(build),
		},
	})
}

package ir

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// attrConflicts lists the attributes that exclude each other.
var attrConflicts = [][2]string{
	{"zeroext", "signext"}, {"byval", "sret"}, {"byval", "byref"}, {"byref", "sret"}, {"byval", "inreg"},
	{"sret", "returned"}, {"writable", "readonly"}, {"writable", "readnone"},
	{"noinline", "alwaysinline"}, {"optnone", "optsize"}, {"optnone", "minsize"},
}

// checkAttrs checks the attributes of a function, or of a parameter or result of type t.
func checkAttrs(attrs Attrs, place attrRule, t *Type) error {
	for _, attr := range attrs {
		if attr.Quoted || place == onFunc && attr.Name == "section" {
			continue
		}
		rule := attrRules[attr.Name]
		switch {
		case rule&place == 0:
			return fmt.Errorf("the attribute %q is unknown or out of place", attr.Name)
		case !attrOperandFits(attr, rule):
			return fmt.Errorf("the attribute %s has a missing or invalid operand", attr.Name)
		case place != onFunc && !attrSuits(attr, rule, t):
			return fmt.Errorf("the attribute %s does not suit type %s", attr.Name, t)
		}
	}
	if len(attrs) > 1 {
		for _, pair := range attrConflicts {
			if attrs.Has(pair[0]) && attrs.Has(pair[1]) {
				return fmt.Errorf("the attributes %s and %s exclude each other", pair[0], pair[1])
			}
		}
	}
	return nil
}

func attrOperandFits(attr Attr, rule attrRule) bool {
	switch {
	case rule&takesType != 0:
		return checkType(attr.Type, maxTypeMembers) == nil
	case attr.Type != nil:
		return false
	case attr.Name == "align":
		n, err := strconv.Atoi(attr.Value)
		return err == nil && n > 0 && validAlign(n)
	case attr.Name == "initializes" && !ascending(attr.Value):
		return false
	case attr.Value == "":
		return rule&takesText == 0
	}
	return rule&(takesText|mayTakeText) != 0 && attrTexts[attr.Name].MatchString(attr.Value)
}

// ascending reports whether each number in text is above the one before.
func ascending(text string) bool {
	last := math.MinInt
	for number := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune("(), ", r) }) {
		n, err := strconv.Atoi(number)
		if err != nil || n <= last {
			return false
		}
		last = n
	}
	return true
}

func attrSuits(attr Attr, rule attrRule, t *Type) bool {
	switch {
	case attr.Name == "range":
		return t.Scalar().Kind == KindInt && rangeSuits(attr.Value, t.Scalar())
	case attr.Name == "align":
		return t.Scalar().Kind == KindPointer
	case rule&needsPointer != 0:
		return t.Kind == KindPointer
	case rule&needsInt != 0:
		return t.Kind == KindInt
	case rule&needsFloat != 0:
		return holdsFloats(t)
	}
	return t.Kind != KindVoid
}

// rangeSuits reports whether text, such as "i8 0, 9", is a range of t that is neither empty nor full.
func rangeSuits(text string, t *Type) bool {
	parts := strings.Fields(strings.ReplaceAll(text, ",", " "))
	low, high := parseInt(t, parts[1]), parseInt(t, parts[2])
	return parts[0] == t.String() && low != nil && high != nil && !sameValue(low, high)
}

// checkParamAttrs checks the attributes of f's parameter i, or of an argument for it.
func checkParamAttrs(attrs Attrs, i int, t *Type, f *Func) error {
	if len(attrs) == 0 {
		return nil
	}
	access := 0
	for _, name := range [...]string{"readnone", "readonly", "writeonly"} {
		if attrs.Has(name) {
			access++
		}
	}
	switch {
	case access > 1:
		return errors.New("readnone, readonly and writeonly exclude each other")
	case attrs.Has("sret") && (i > 1 || f.Result.Kind != KindVoid):
		return errors.New("sret is for the first or second parameter of a function that returns void")
	case attrs.Has("returned") && !t.Equal(f.Result):
		return errors.New("a returned parameter must have the result's type")
	case (attrs.Has("immarg") || attrs.Has("elementtype")) && !strings.HasPrefix(f.Name, "llvm."):
		return errors.New("immarg and elementtype are for intrinsics")
	}
	return checkAttrs(attrs, onParam, t)
}

func checkNamedMetadata(lists []NamedMetadata) error {
	for _, list := range lists {
		if list.Name == "" || slices.ContainsFunc(list.Nodes, notTuple) {
			return fmt.Errorf("the named metadata %q needs a name and may list only tuples", list.Name)
		}
	}
	return nil
}

func notTuple(node *Metadata) bool { return node == nil || node.Kind != MetadataTuple }

func checkAttachments(list []Attachment) error {
	for _, a := range list {
		if a.Name == "" || notTuple(a.Node) {
			return fmt.Errorf("the attachment %q needs a name and a tuple", a.Name)
		}
	}
	return nil
}

// checkInstructionMetadata checks the attachments that a change to their instruction can make invalid.
func checkInstructionMetadata(v *Value) error {
	if err := checkAttachments(v.Metadata); err != nil {
		return err
	}
	for _, a := range v.Metadata {
		elems, ok := a.Node.Elems, true
		switch a.Name {
		case "range":
			ok = (v.Op == OpLoad || v.Op == OpCall) && len(elems) > 0 && len(elems)%2 == 0 &&
				!slices.ContainsFunc(elems, func(bound *Metadata) bool {
					return bound == nil || bound.Const == nil || bound.Const.Op != OpConstInt || !bound.Const.Type.Equal(v.Type.Scalar())
				})
		case "nonnull", "align":
			ok = v.Op == OpLoad && v.Type.Kind == KindPointer
		case "dereferenceable", "dereferenceable_or_null":
			ok = (v.Op == OpLoad || v.Op == OpIntToPtr) && v.Type.Kind == KindPointer
		case "tbaa":
			ok = v.Op == OpLoad || v.Op == OpStore || v.Op == OpCall
		case "fpmath":
			ok = holdsFloats(v.Type)
		case "prof":
			ok = weightsFit(v, elems)
		}
		if !ok {
			return fmt.Errorf("!%s does not suit the instruction", a.Name)
		}
	}
	return nil
}

func weightsFit(v *Value, elems []*Metadata) bool {
	if len(elems) == 0 || slices.Contains(elems, nil) {
		return false
	}
	weights := 0
	for _, elem := range elems {
		if elem.Kind == MetadataConst {
			weights++
		}
	}
	switch {
	case elems[0].Text != "branch_weights":
		return true
	case v.Op == OpSelect:
		return weights == 2
	case v.Op == OpCall:
		return weights == 1
	}
	return v.Op.IsTerminator() && weights == len(v.Blocks)
}

package gen

import "slices"

// Unusable returns the features of s that never occur, because s lacks something that they need.
func (s Features) Unusable() Features { return s.minus(usable(s)) }

// usable returns s without the features that need something s lacks.
func usable(s Features) Features {
	for {
		before := s
		for f := range before.all() {
			for _, need := range catalog[f].needs {
				if !s.hasAny(need) {
					s = s.minus(setOf(f))
				}
			}
		}
		if s == before {
			return s
		}
	}
}

// companions are features that say how another is used, or which odd layouts it gets. Each is turned
// on half the time that the other is, since two independent draws would seldom meet.
var companions = [numFeatures][]feature{
	fVector:          {fVectorMember},
	fVec3:            {fVectorMember},
	fWideVector:      {fVectorMember},
	fNested:          {fSubInsert, fMultiExtract, fArrayOfAggregates},
	fSubExtract:      {fIntoExtract},
	fBranch:          {fAggregatePhi},
	fSwitch:          {fAggregatePhi},
	fLoop:            {fAggregatePhi},
	fAggregatePhi:    {fIntoPhi},
	fAggregateSelect: {fIntoSelect},
	fCall:            {fNoinline, fAggregateParam, fAggregateResult},
	fAggregateParam:  {fIntoParam},
	fAggregateResult: {fIntoCall},
	fLongArray:       {fZero, fArrayOfAggregates},
	fConstantGlobal:  {fPacked, fVec3, fDynamicIndex},
	fStructArgs:      {fVec3, fArray},
	fPrivate:         {fDynamicIndex},
	fByval:           {fByvalWrite, fAliasedArgs},
	fPun:             {fPointerStep},

	fIntegerBuiltins: {fEdgeValues, fVectorMath, fI16, fI64, fMinMax, fBitIntrinsics},
	fFloatBuiltins:   {fEdgeValues, fVectorMath},
	fInexactMath:     {fEdgeValues, fVectorMath},
	fRelational:      {fEdgeValues, fVectorMath, fFloatMath},
	fConversions:     {fEdgeValues, fVectorMath, fFloatMath, fI16, fI64},
	fFullDivision:    {fEdgeValues, fVectorMath, fI64},
	fFullShift:       {fEdgeValues, fVectorMath, fI64},
	fPeephole:        {fEdgeValues, fI16, fI64, fVariableShift},
	fPointerCasts:    {fGeneric, fDynamicIndex},
	fAtomics:         {fI64, fLocal},
	fSubGroups:       {fBranch, fLoop},
	fWrappingLoop:    {fFixedLoop, fPeephole},
	fPressure:        {fLoop, fBranch},
	fOverAligned:     {fPointerCasts, fDynamicIndex},

	fVectorAccess:       {fVectorMember, fPrivate, fLocal, fHalfAccess},
	fHalfAccess:         {fEdgeValues, fVectorMath},
	fDotProduct:         {fVectorMath, fEdgeValues},
	fPrintfText:         {fFloat, fDouble},
	fAtomicInstructions: {fGeneric, fFences, fFloatAtomics},
	fFences:             {fBarrier},
	fGroupData:          {fVectorMath, fGroupFunctions},
	fBallots:            {fVectorMath},
	fButterfly:          {fRequired16, fRequired32},
	fIntelSubGroups:     {fVectorMath, fI16, fI64},
	fAsyncCopy:          {fVectorMath},
	fRowLoop:            {fWrapFlags, fAccessHints, fLoopHints, fFixedLoop, fLongArray, fDynamicIndex, fPrivate},
	fLoopHints:          {fWrappingLoop, fWrapFlags, fNestedLoop, fBreak},
	fSteppedLoop:        {fRowLoop, fLoopHints, fI64, fUniformBranch, fNestedLoop},
	fAliasScopes:        {fPrivate, fLocal, fRowLoop},
}

// swarm picks the features that one kernel may use. Leaving most out lets the rest meet often,
// and keeps one common bug from hiding all others.
func (d dice) swarm(allowed Features) Features {
	allowed = usable(allowed)
	var on Features
	var turnOn func(feature)
	turnOn = func(f feature) {
		if on.has(f) || !allowed.has(f) {
			return
		}
		on.add(f)
		for _, need := range catalog[f].needs {
			if !on.hasAny(need) {
				turnOn(pick(d, slices.DeleteFunc(slices.Clone(need), func(f feature) bool { return !allowed.has(f) })...))
			}
		}
		for _, companion := range companions[f] {
			if d.percent(50) {
				turnOn(companion)
			}
		}
	}
	candidates := slices.Collect(allowed.all())
	for _, f := range candidates {
		if d.percent(catalog[f].percent) {
			turnOn(f)
		}
	}
	// One more, drawn evenly, so that the narrower the mask the more often its features occur.
	if len(candidates) > 0 {
		turnOn(pick(d, candidates...))
	}
	// A campaign flattens the kernels that store or select a deep insert whole, to steer round known bugs.
	// Those that write it field by field stay as they are, so flatten off and on still differ.
	if allowed.Profile() == Broad && allowed.has(fUnevenInsert) && d.percent(31) {
		turnOn(fUnevenInsert)
		on = usable(on.minus(setOf(fAggregateStore, fAggregatePhi, fAggregateSelect)))
	}
	return on
}

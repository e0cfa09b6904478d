package api

// Inspect explains an element, or measures the page.
var Inspect = declare(&Op[InspectInput, InspectResult]{
	Spec: Spec{
		Name: "inspect", Rank: 7,
		Summary: "Explain an element: box, CSS rules, listeners, components' props and state, what hides it. With no target, the page's vitals",
		Tool:    "inspect", Set: setDebug, ReadOnly: true,
	},
	Check:  checkInspect,
	Render: renderInspect,
})

// InspectInput is the input of Inspect.
type InspectInput struct {
	Target
	Element
	Picked bool `json:"picked,omitempty" help:"The element that the user picked in the popup"`
}

// InspectResult is the result of Inspect. It has either Element or Vitals.
type InspectResult struct {
	PageRef
	Element *Inspection `json:"element,omitempty" help:"With a target"`
	Vitals  *Vitals     `json:"vitals,omitempty" help:"With no target"`
	Missing []string    `json:"missing" help:"What could not be seen, and why"`
}

// Inspection is what is known of one element.
type Inspection struct {
	Ref        int               `json:"ref"`
	Frame      int               `json:"frame,omitempty" help:"The frameId, when it is in a frame"`
	Label      string            `json:"label"`
	Tag        string            `json:"tag" help:"Its start tag, without a value"`
	Box        BoxModel          `json:"box"`
	Visible    bool              `json:"visible" help:"It is drawn, though perhaps covered or scrolled away"`
	Findings   []string          `json:"findings" help:"What hides, covers or disables it"`
	Styles     map[string]string `json:"styles" help:"The computed values that differ from CSS's defaults"`
	Rules      []StyleRule       `json:"rules" help:"Strongest first"`
	Listeners  []Listener        `json:"listeners" help:"Its own, then those above it that input reaches"`
	Components []Component       `json:"components" help:"The one that made it, then those around that"`
}

// BoxModel is a border box in CSS pixels of its frame's viewport, with its edges as CSS writes them.
type BoxModel struct {
	X       float64 `json:"x"`
	Y       float64 `json:"y"`
	Width   float64 `json:"width"`
	Height  float64 `json:"height"`
	Margin  string  `json:"margin"`
	Border  string  `json:"border"`
	Padding string  `json:"padding"`
}

// StyleRule is a rule of the page that applies to an element.
type StyleRule struct {
	Selector      string             `json:"selector" help:"After the at-rules and rules that it is nested in"`
	Source        *Position          `json:"source,omitempty" help:"The line is 0 where it is not known"`
	InheritedFrom string             `json:"inheritedFrom,omitempty"`
	Declarations  []StyleDeclaration `json:"declarations"`
}

// StyleDeclaration is one property of a rule.
type StyleDeclaration struct {
	Name       string `json:"name"`
	Value      string `json:"value"`
	Important  bool   `json:"important,omitempty"`
	Overridden bool   `json:"overridden,omitempty"`
}

// Listener is a function that handles an event.
type Listener struct {
	Type     string    `json:"type"`
	On       string    `json:"on,omitempty" help:"Where it is, if not on the element"`
	Flags    []string  `json:"flags" help:"Of capture, once, passive, react, vue and svelte"`
	Function string    `json:"function" help:"Its name as it runs"`
	Code     string    `json:"code" help:"Its original line, or without a source map its start"`
	Source   *Position `json:"source,omitempty"`
	Library  bool      `json:"library,omitempty" help:"Its source is a library's"`
}

// Component is a component of React, Vue or Svelte.
type Component struct {
	Framework string            `json:"framework"`
	Name      string            `json:"name"`
	Source    *Position         `json:"source,omitempty"`
	Library   bool              `json:"library,omitempty" help:"Its source is a library's"`
	Props     map[string]string `json:"props,omitempty" help:"Each value as the console would print it"`
	State     map[string]string `json:"state,omitempty" help:"The same. A hook whose name is not known has its number, such as #2"`
	Context   map[string]string `json:"context,omitempty" help:"The same, for React's contexts that it reads. One without a name has its provider's, such as <CartProvider>"`
}

// Vitals is how fast a page has been. Times are milliseconds; a measure that has none yet is absent.
type Vitals struct {
	TTFB             *Measure  `json:"ttfb,omitempty" help:"First byte"`
	FCP              *Measure  `json:"fcp,omitempty" help:"First contentful paint"`
	LCP              *Measure  `json:"lcp,omitempty" help:"Largest contentful paint"`
	CLS              *Measure  `json:"cls,omitempty" help:"Cumulative layout shift"`
	INP              *Measure  `json:"inp,omitempty" help:"Interaction to next paint"`
	LongTaskCount    int       `json:"longTaskCount"`
	LongTasks        []Stretch `json:"longTasks" help:"The longest five"`
	SlowestResources []Stretch `json:"slowestResources" help:"The slowest five"`
}

// Measure is one of the vitals.
type Measure struct {
	Value float64 `json:"value"`
	Cause string  `json:"cause,omitempty" help:"The element behind it"`
}

// Stretch is something that took time.
type Stretch struct {
	StartMs    int    `json:"startMs"`
	DurationMs int    `json:"durationMs"`
	URL        string `json:"url,omitempty" help:"The resource, or the script that ran longest"`
}

func checkInspect(in *InspectInput) error {
	return in.checkInstead("picked", in.Picked)
}

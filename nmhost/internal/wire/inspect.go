package wire

import "tabwire/nmhost/internal/api"

// Inspect asks about an element, or with none about the page.
var Inspect = toBrowser[InspectParams, InspectReply]("inspect")

// InspectParams chooses the element.
type InspectParams struct {
	Target
	api.Element
	Picked bool `json:"picked"`
}

// InspectReply is the result of Inspect. Its positions are those of the code as it runs.
type InspectReply struct {
	api.InspectResult
	// Creation is the stack that a development build of React keeps of where the element's JSX ran.
	Creation string `json:"creation"`
}

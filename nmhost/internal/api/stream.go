package api

import "encoding/json"

// A client that accepts StreamType gets a task as lines of StreamLine, and answers a question with
// POST /v1/answers/ID. HeaderAnswers says that it can.
const (
	StreamType    = "application/x-ndjson"
	HeaderAnswers = "Tabwire-Answers"
)

// StreamLine has one of its fields. The last line has Result or Error.
type StreamLine struct {
	Step     *TaskStep       `json:"step,omitempty"`
	Question *Question       `json:"question,omitempty"`
	Result   json.RawMessage `json:"result,omitempty"`
	Error    *Error          `json:"error,omitempty"`
}

// Question is what a task asks its user.
type Question struct {
	ID   string `json:"id"`
	Text string `json:"text"`
}

// Answer answers a Question. Without Text it declines to.
type Answer struct {
	Text *string `json:"text,omitempty"`
}

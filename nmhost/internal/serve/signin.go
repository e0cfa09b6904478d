package serve

import (
	"crypto/rand"
	"io"
	"net/http"
	"time"

	"github.com/hashicorp/golang-lru/v2"

	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/server"
)

const (
	codeLifetime   = time.Minute
	maxOpenCodes   = 64
	maxSignInBytes = 1024
)

// signIn hands the token to a page in return for a code. The code can stand in a URL, as it is good only once.
type signIn struct {
	tokens *keeper
	codes  *lru.Cache[string, grant]
}

// grant is what a code stands for.
type grant struct {
	token   string
	expires time.Time
}

type signInCode struct {
	Code string `json:"code"`
}

func newSignIn(tokens *keeper) *signIn {
	codes, _ := lru.New[string, grant](maxOpenCodes)
	return &signIn{tokens, codes}
}

func (s *signIn) issue(w http.ResponseWriter, r *http.Request) {
	code, token := rand.Text(), offeredToken(r)
	s.codes.Add(code, grant{token, time.Now().Add(codeLifetime)})
	server.WriteResult(w, signInCode{code})
}

func (s *signIn) redeem(w http.ResponseWriter, r *http.Request) {
	var in signInCode
	_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(headerTimeout))
	body, _ := io.ReadAll(io.LimitReader(r.Body, maxSignInBytes)) // A cut body fails to decode.
	if err := api.DecodeStrict(body, &in); err != nil {
		server.WriteError(w, http.StatusBadRequest, api.AsError(err))
		return
	}
	granted, _ := s.codes.Peek(in.Code)
	if _, current := s.tokens.admits(granted.token); !s.codes.Remove(in.Code) || !current || time.Now().After(granted.expires) {
		server.WriteError(w, http.StatusUnauthorized, api.Errorf(api.NotAllowed, "this sign-in code is used up or has expired").
			WithHint("Run `nmhost dashboard` again."))
		return
	}
	w.Header().Set("Cache-Control", "no-store")
	server.WriteResult(w, map[string]string{"token": granted.token})
}

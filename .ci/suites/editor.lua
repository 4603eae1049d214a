-- Run by editor.sh inside Neovim, in an empty folder. Edits go through Neovim's own client.

local function expect(found, wanted)
  assert(vim.deep_equal(found, wanted), "found " .. vim.inspect(found) .. ", not " .. vim.inspect(wanted))
end

local function lines()
  return vim.api.nvim_buf_get_lines(0, 0, -1, false)
end

-- Waits until the buffer's diagnostics start at these lines and byte columns.
local function expect_diagnostics(wanted)
  local function places()
    return vim.tbl_map(function(it) return { it.lnum, it.col } end, vim.diagnostic.get(0))
  end
  vim.wait(10000, function() return vim.deep_equal(places(), wanted) end)
  expect(places(), wanted)
end

local function ask(method, extra)
  local params = vim.tbl_extend("force", vim.lsp.util.make_position_params(0, "utf-16"), extra or {})
  local _, response = next(assert(vim.lsp.buf_request_sync(0, "textDocument/" .. method, params, 10000)))
  return assert(response.result, vim.inspect(response))
end

local function grammar()
  vim.fn.writefile({
    '@grammar "faces"\r', "@root list\r", 'list:="😀" itme*\r', "; One entry.\r", 'item:=n:DIGIT ";"\r',
  }, "faces.aether")
  vim.cmd("edit faces.aether")
  expect(vim.bo.fileformat, "dos")
  expect_diagnostics({ { 2, 13 } })

  vim.api.nvim_win_set_cursor(0, { 3, 14 })
  local here = vim.lsp.util.make_range_params(0, "utf-16").range
  local fix = ask("codeAction", { range = here, context = { diagnostics = {} } })[1]
  vim.lsp.util.apply_workspace_edit(fix.edit, "utf-16")
  expect(lines()[3], 'list:="😀" item*')
  expect_diagnostics({})

  vim.api.nvim_win_set_cursor(0, { 3, 14 })
  local hover = ask("hover").contents.value
  assert(hover:find("One entry.", 1, true) and hover:find("`n` (one)", 1, true), hover)
  expect(ask("definition").range.start, { line = 4, character = 0 })
  vim.lsp.util.apply_workspace_edit(ask("rename", { newName = "entry" }), "utf-16")
  local edits = ask("formatting", { options = { tabSize = 2, insertSpaces = true } })
  vim.lsp.util.apply_text_edits(edits, vim.api.nvim_get_current_buf(), "utf-16")
  expect(lines(), {
    '@grammar "faces"', "@root list", "", 'list  := "😀" entry*', "; One entry.", 'entry := n:DIGIT ";"',
  })
  vim.cmd("write")
end

local function language()
  vim.fn.writefile({ "😀 1;", "2 3;", "4; 5; 6; 7;;" }, "input.faces")
  vim.cmd("edit input.faces")
  local cmd = { "ichor", "lsp", "--grammar", "faces.aether" }
  vim.lsp.buf_attach_client(0, vim.lsp.start_client({ name = "faces", cmd = cmd }))
  expect_diagnostics({ { 1, 2 }, { 2, 11 } })

  vim.fn.writefile({ '@grammar "faces" @root list', 'list := "😀" (DIGIT+ ";")*' }, "faces.aether")
  expect_diagnostics({ { 2, 11 } })
  vim.api.nvim_buf_set_text(0, 2, 11, 2, 12, { "" })
  expect_diagnostics({})
end

local ok, failure = xpcall(function() grammar() language() end, debug.traceback)
io.stdout:write(ok and "Neovim drove both servers.\n" or failure .. "\n")
vim.cmd(ok and "qall!" or "cquit")

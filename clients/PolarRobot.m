classdef PolarRobot < handle
    % POLARROBOT  A robot's side of `polar serve`, for MATLAB and Octave.
    %
    %   robot = PolarRobot('http://127.0.0.1:8000');    % beyond loopback, add the token
    %   while true
    %       release = robot.next();                     % waits for the operator's Send
    %       walk(release.action.step_length);
    %       robot.ran(release);                         % or robot.failed(release, 'it fell')
    %   end
    %
    % release.action is a struct, in which a name such as 'knee gain' has become an identifier.
    % release.values is a containers.Map with the names as they are. Numbers are exact doubles.

    properties
        Url
        Patience = 60  % seconds for which a lost connection is tried again
    end

    properties (Access = private)
        Token
    end

    methods
        function robot = PolarRobot(url, token)
            if nargin < 1, url = 'http://127.0.0.1:8000'; end
            if nargin < 2, token = ''; end
            robot.Url = regexprep(char(url), '/$', '');
            robot.Token = char(token);
        end

        function release = next(robot, seconds)
            % The next released action, or [] if there is none in time. By default it waits for ever.
            if nargin < 2, seconds = Inf; end
            started = tic;
            while true
                wait = min(max(seconds - toc(started), 0), 5);  % short, so that Ctrl-C gets through
                reply = robot.post('next', sprintf('{"wait": %.3f}', wait));
                release = reply.release;
                if ~isempty(release)
                    release = with_exact_values(release);
                    return
                elseif toc(started) >= seconds
                    return
                end
            end
        end

        function taken = ran(robot, release, varargin)
            % Reports that the trial ran. Name and value pairs give anything that ran differently.
            % False if the question has closed meanwhile.
            if mod(numel(varargin), 2)
                error('polar:input', 'Give a value for each name.');
            end
            pairs = cellfun(@(name, value) [jsonencode(char(name)) ': ' exact_json(value)], ...
                varargin(1:2:end), varargin(2:2:end), 'UniformOutput', false);
            taken = robot.report('ran', release, ['"action": {' strjoin(pairs, ', ') '}']);
        end

        function taken = failed(robot, release, note)
            % Reports that the robot fell, or that the action could not be made.
            if nargin < 3, note = ''; end
            taken = robot.report('failed', release, ['"note": ' jsonencode(char(note))]);
        end

        function attach(robot, release, file, media_type)
            % Gives the trial an image or a video, such as 'image/png'. Call it before ran.
            handle = fopen(file, 'r');
            if handle < 0
                error('polar:input', 'Cannot read %s.', file);
            end
            content = matlab.net.base64encode(fread(handle, Inf, '*uint8')');
            fclose(handle);
            robot.post('media', jsonencode(struct('trial', release.trial, 'media_type', media_type, 'content', content)));
        end
    end

    methods (Access = private)
        function taken = report(robot, path, release, more)
            body = sprintf('{"question": %d, "trial": %d, %s}', release.question, release.trial, more);
            taken = ~isempty(robot.post(path, body));
        end

        function reply = post(robot, path, body)
            % The decoded reply, or [] if the study has moved on.
            if exist('OCTAVE_VERSION', 'builtin'), send = @post_by_curl; else, send = @post_by_webwrite; end
            lost = [];
            while true
                [status, text] = send([robot.Url '/api/' path], body, robot.Token);
                if status == 200
                    reply = jsondecode(text);
                    return
                elseif status == 409 && any(strcmp(path, {'ran', 'failed'}))
                    reply = [];
                    return
                elseif status ~= 0 && status ~= 503
                    error('polar:refused', 'POLAR refused (%d): %s', status, text);
                end
                if isempty(lost), lost = tic; end
                if toc(lost) >= robot.Patience
                    error('polar:connection', 'Cannot reach %s: %s', robot.Url, text);
                end
                pause(0.5);
            end
        end
    end
end

function release = with_exact_values(release)
    % jsondecode rewrites keys and may round the last digit, so values are read from their text.
    parameters = release.parameters;
    fields = matlab.lang.makeUniqueStrings(matlab.lang.makeValidName({parameters.name}));
    release.action = struct();
    release.values = containers.Map('KeyType', 'char', 'ValueType', 'any');
    for i = 1:numel(parameters)
        switch parameters(i).type
            case 'str', value = parameters(i).text;
            case 'bool', value = strcmp(parameters(i).text, 'True');
            otherwise, value = str2double(parameters(i).text);
        end
        release.action.(fields{i}) = value;
        release.values(parameters(i).name) = value;
    end
end

function text = exact_json(value)
    if isnumeric(value)
        text = sprintf('%.17g', value);  % jsonencode keeps only 15 digits
    else
        text = jsonencode(value);
    end
end

function [status, text] = post_by_webwrite(url, body, token)
    % The default timeout of 5 s would cut a wait short.
    options = weboptions('MediaType', 'application/json', 'CharacterEncoding', 'UTF-8', ...
        'ContentType', 'text', 'Timeout', 70, 'HeaderFields', {'Authorization', ['Bearer ' token]});
    try
        text = webwrite(url, body, options);
        status = 200;
    catch failure
        text = failure.message;
        status = max([0, str2double(regexp(failure.identifier, '(?<=HTTP)\d{3}', 'match'))]);
    end
end

function [status, text] = post_by_curl(url, body, token)
    % Octave's webwrite can only send forms. Everything goes through a file, so the shell sees no data.
    folder = tempname();
    mkdir(folder);
    file = fullfile(folder, 'request');
    quoted = @(text) ['"' strrep(strrep(text, '\', '\\'), '"', '\"') '"'];
    mask = umask(77);
    write_text([file '.json'], body);
    write_text(file, sprintf('url = %s\nheader = %s\ndata-binary = %s\n', ...
        quoted(url), quoted(['Authorization: Bearer ' token]), quoted(['@' file '.json'])));
    umask(mask);
    [failed, text] = system(['curl -q -sS --noproxy "*" --max-time 70 -H "Content-Type: application/json" ' ...
        '-w "%{http_code}" --stderr - -K "' file '"']);
    delete(file);
    delete([file '.json']);
    rmdir(folder);
    status = 0;
    if ~failed
        status = str2double(text(end - 2:end));
        text = text(1:end - 3);
    end
end

function write_text(file, text)
    handle = fopen(file, 'w');
    fwrite(handle, text);
    fclose(handle);
end
